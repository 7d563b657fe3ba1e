" Highlighting for MLIR. Where two patterns start at one place, the later wins.

if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,$,.
syntax sync maxlines=1

syntax keyword mlirOperation module func return call call_indirect else do case default
syntax keyword mlirKeyword affine_map affine_set array attributes ceildiv constant dense
syntax keyword mlirKeyword dense_resource floordiv in ins into iter_args loc mod nested outs private
syntax keyword mlirKeyword public restrict shared_outs sparse step strided to writable
syntax keyword mlirBoolean true false unit

syntax match mlirOperation /\<\h\w*\.\k\+/
syntax match mlirNumber /-\=\<\d\+\%(\.\d*\)\=\%([eE][-+]\=\d\+\)\=/
syntax match mlirShape /\%(\%(\<\d\+\|[?*]\|\[\d\+\]\)x\)\%(\%(\d\+\|?\|\[\d\+\]\)x\)*/ nextgroup=mlirElement
syntax match mlirElement /\h\w*/ contained
syntax match mlirNumber /\<0x\x\+\>/
syntax match mlirType /\<\%([su]\=i\d\+\|[bt]\=f\d\+\%(E\d\w*\)\=\|index\|none\)\>/
syntax match mlirType /\<\%(tensor\|memref\|vector\|complex\|tuple\)\ze</
syntax match mlirType /!\k\+/
syntax match mlirAttribute /#\k\+/
syntax match mlirValue /%\%(\k\|->\@!\)\+\%(#\d\+\)\=/
syntax match mlirBlock /\^\%(\k\|-\)\+/
syntax match mlirSymbol /@\%(\k\+\|"\%([^"\\]\|\\.\)*"\)/
syntax region mlirString start=/"/ skip=/\\./ end=/"\|$/
syntax match mlirOperation /"\w\+\.\k\+"\ze(/
syntax match mlirComment "//.*" contains=mlirDirective,mlirDump,@Spell
syntax match mlirDirective /\<\%(RUN:\|CHECK[-A-Z]*:\|expected-\l\+\|irls: ignore\)/ contained
syntax match mlirDump /IR Dump .*/ contained

highlight default link mlirAttribute PreProc
highlight default link mlirBlock Label
highlight default link mlirBoolean Boolean
highlight default link mlirComment Comment
highlight default link mlirDirective SpecialComment
highlight default link mlirDump Title
highlight default link mlirElement Type
highlight default link mlirKeyword StorageClass
highlight default link mlirNumber Number
highlight default link mlirOperation Statement
highlight default link mlirShape Number
highlight default link mlirString String
highlight default link mlirSymbol Function
highlight default link mlirType Type
highlight default link mlirValue Identifier

let b:current_syntax = 'mlir'
