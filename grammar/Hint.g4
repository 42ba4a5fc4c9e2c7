// The syntax of .hint files. docs/language.md gives the meaning.
grammar Hint;

// compiler/syntax/layout.cpp makes these from line ends: BREAK ends an item directly inside { }, and a bracket
// that is first on its line is FRESH, so that it cannot call or index what came before.
tokens { BREAK, FRESH_PAREN, FRESH_BRACKET }

spec : declaration* EOF ;

declaration
  : IMPORT STRING (AS name)?                                               # ImportLine
  | kind=(PARAM | DATA | LEXICON) name '=' expr                            # Definition
  | let                                                                    # LetLine
  | ALPHABET name LBRACE (label (sep label)* sep?)? RBRACE                 # Alphabet
  | TASK name ':' kind=(TAGS | SPANS) path? block?                         # Task
  | TASK name ':' STRUCTURE LPAREN field (COMMA field)* COMMA? RPAREN
    LBRACE (structureLine (sep structureLine)* sep?)? RBRACE               # Structure
  | INPUT name                                                             # Input
  | FEATURES name block                                                    # Features
  | constraint                                                             # ConstraintLine
  | CONSTRAINTS name parameters LBRACE (ruleLine (sep ruleLine)* sep?)? RBRACE   # RuleSet
  | CONSTRAINTS name '=' expr (LBRACE (use (sep use)* sep?)? RBRACE)?      # RuleSetUse
  | EXPERIMENT name LBRACE (trialLine (sep trialLine)* sep?)? RBRACE       # Experiment
  | example                                                                # ExampleLine
  ;

let        : LET name parameters? '=' expr ;
constraint : CONSTRAINT name parameters? (SOFT | WEIGHT weight=expr)? ':' body=expr ;
ruleLine   : constraint | let ;
parameters : LPAREN (parameter (COMMA parameter)* COMMA?)? RPAREN ;
parameter  : label (':' expr)? ;
path       : name (DOT name)* ;

field  : name ':' expr ;
binder : name IN expr ;
structureLine
  : DECIDE name LPAREN (binder (COMMA binder)* COMMA?)? RPAREN (WHERE expr)? block?   # Decide
  | constraint                                                             # Requirement
  | HINT name (WEIGHT expr)? ':' expr                                      # HintLine
  | let                                                                    # StructureLet
  | FEATURES block                                                         # OwnFeatures
  | NAME ':' expr                                                          # Setting
  ;

example : kind=(ACCEPT | REJECT) expr LBRACE column (sep column)* sep? RBRACE ;
column  : name ':' (kind=(TAGS | SPANS))? expr ;

trialLine
  : let                                  # TrialLet
  | (VARY | REPEAT) name IN expr         # Vary
  | SYSTEM name '=' expr                 # System
  | EVALUATE ON expr (COMMA expr)*       # Evaluate
  | COMPARE expr AGAINST expr (COMMA expr)* (BY name)?   # Compare
  ;

// From tight to loose.
expr
  : primary                                                                # Simple
  | expr DOT (label | LBRACE label (sep label)* sep? RBRACE)               # Member
  | expr LPAREN (item (COMMA item)* COMMA?)? RPAREN                        # Call
  | expr LPAREN binder ':' expr RPAREN                                     # Counted
  | expr LBRACKET expr RBRACKET                                            # Index
  | op='-' expr                                                            # Prefix
  | expr op='*' expr                                                       # Infix
  | expr op=('+' | '-') expr                                               # Infix
  | expr op='..' expr                                                      # Infix
  | expr op='&' expr                                                       # Infix
  | expr op=('<' | '<=' | '==' | '!=' | '>=' | '>' | IN | MATCHES | WITHIN | ALIGNS | AVOIDS | COVERS | BEFORE) expr  # Infix
  | op=(NOT | PREV | NEXT | INSIDE | BEGINS | ENDS | EXISTS | ALWAYS | NEVER) expr  # Prefix
  | EACH spanSet HAS expr                                                  # EachHas
  | expr op=AND expr                                                       # Infix
  | expr op=OR expr                                                        # Infix
  | <assoc=right> expr op=IMPLIES expr                                     # Infix
  | expr op=IFF expr                                                       # Infix
  | expr op=UNLESS expr                                                    # Infix
  | FORALL name IN expr ':' expr                                           # Forall
  ;

spanSet : expr ;

primary
  : NUMBER | STRING | REGEX
  | EXISTS binder ':' expr
  | SEQUENCE LPAREN pattern RPAREN
  | EACH spanSet IS (LPAREN | FRESH_PAREN) pattern RPAREN
  | (LPAREN | FRESH_PAREN) group=expr RPAREN
  | (LBRACKET | FRESH_BRACKET) (use (COMMA use)* COMMA?)? RBRACKET
  | block
  | word
  ;

block : LBRACE (item (sep item)* sep?)? RBRACE ;
item  : (label ':')? expr ;
use   : op=(SOFT | WITHOUT) expr | expr (op=WEIGHT expr)? ;
sep   : COMMA | BREAK ;

pattern : branch ('|' branch)* ;
branch  : piece+ ;
piece   : (ANY | (LBRACKET | FRESH_BRACKET) expr RBRACKET | (LPAREN | FRESH_PAREN) pattern RPAREN) repeat* ;
repeat  : '*' | '+' | '?' | LBRACE least=expr (COMMA most=expr?)? RBRACE ;

// A keyword is reserved only where it would be ambiguous: the prefixes, at the start of an operand.
label : name | STRING ;
name  : word | NOT | PREV | NEXT | INSIDE | BEGINS | ENDS | EXISTS | ALWAYS | NEVER | EACH | FORALL ;
word
  : NAME | ANY | IMPORT | AS | PARAM | DATA | LEXICON | LET | ALPHABET | TASK | TAGS | SPANS | INPUT | FEATURES
  | CONSTRAINT | CONSTRAINTS | EXPERIMENT | ACCEPT | REJECT | SOFT | WEIGHT | WITHOUT | VARY | SYSTEM | EVALUATE
  | REPEAT | COMPARE | AGAINST | BY | STRUCTURE | DECIDE | HINT | WHERE
  | ON | IN | MATCHES | WITHIN | ALIGNS | AVOIDS | COVERS | BEFORE | HAS | IS | SEQUENCE | AND | OR | IMPLIES | IFF | UNLESS
  ;

IMPORT : 'import' ; PARAM : 'param' ; DATA : 'data' ; LEXICON : 'lexicon' ; LET : 'let' ;
ALPHABET : 'alphabet' ; TASK : 'task' ; INPUT : 'input' ; FEATURES : 'features' ; CONSTRAINT : 'constraint' ;
CONSTRAINTS : 'constraints' ; EXPERIMENT : 'experiment' ; ACCEPT : 'accept' ; REJECT : 'reject' ;

AS : 'as' ; TAGS : 'tags' ; SPANS : 'spans' ; SOFT : 'soft' ; WEIGHT : 'weight' ; WITHOUT : 'without' ;
VARY : 'vary' ; SYSTEM : 'system' ; EVALUATE : 'evaluate' ; ON : 'on' ; SEQUENCE : 'sequence' ;
REPEAT : 'repeat' ; COMPARE : 'compare' ; AGAINST : 'against' ; BY : 'by' ;
STRUCTURE : 'structure' ; DECIDE : 'decide' ; HINT : 'hint' ;

IN : 'in' ; WHERE : 'where' ; MATCHES : 'matches' ; WITHIN : 'within' ; ALIGNS : 'aligns' ; AVOIDS : 'avoids' ; COVERS : 'covers' ; BEFORE : 'before' ;
HAS : 'has' ; IS : 'is' ; AND : 'and' ; OR : 'or' ; IMPLIES : 'implies' ; IFF : 'iff' ; UNLESS : 'unless' ;
NOT : 'not' ; PREV : 'prev' ; NEXT : 'next' ; INSIDE : 'inside' ; BEGINS : 'begins' ; ENDS : 'ends' ;
EXISTS : 'exists' ; ALWAYS : 'always' ; NEVER : 'never' ; EACH : 'each' ; FORALL : 'forall' ;

LPAREN : '(' ; RPAREN : ')' ; LBRACKET : '[' ; RBRACKET : ']' ; LBRACE : '{' ; RBRACE : '}' ;
COMMA : ',' ; DOT : '.' ; ANY : '_' ;

NAME   : LETTER (LETTER | [0-9])* ;
NUMBER : [0-9]+ ('.' [0-9]+)? ([eE] [+-]? [0-9]+)? ;
STRING : '"' (~["\\\r\n] | '\\' ~[\r\n])* '"' ;
REGEX  : '/' (~[/\\\r\n] | '\\' ~[\r\n])+ '/' ;

// Beyond ASCII, anything but the blocks of spaces, quotation marks and operators.
fragment LETTER : [a-zA-Z_\u00C0-\u1FFF\u2C00-\u2FFF\u3040-\uD7FF\uF900-\uFDFF\u{10000}-\u{3FFFF}] ;

COMMENT  : '#' ~[\r\n]* ;
LINE_END : '\r'? '\n' | '\r' ;
SPACE    : [ \t\u00A0\uFEFF]+ -> skip ;
STRAY    : . ;
