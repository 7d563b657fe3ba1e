" Highlighting for LLVM IR. Where two patterns start at one place, the later wins.

if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,$,.,-
syntax sync maxlines=1

syntax keyword llvmInstruction add addrspacecast alloca and ashr atomicrmw bitcast br call callbr
syntax keyword llvmInstruction catchpad catchret catchswitch cleanuppad cleanupret cmpxchg
syntax keyword llvmInstruction extractelement extractvalue fadd fcmp fdiv fence fmul fneg fpext
syntax keyword llvmInstruction fptosi fptoui fptrunc freeze frem fsub getelementptr icmp indirectbr
syntax keyword llvmInstruction insertelement insertvalue inttoptr invoke landingpad load lshr mul or
syntax keyword llvmInstruction phi ptrtoaddr ptrtoint resume ret sdiv select sext shl shufflevector
syntax keyword llvmInstruction sitofp srem store sub switch trunc udiv uitofp unreachable urem
syntax keyword llvmInstruction va_arg xor zext
syntax keyword llvmDefinition define declare attributes type target source_filename
syntax keyword llvmType ptr void half bfloat float double fp128 x86_fp80 ppc_fp128 x86_amx x86_mmx
syntax keyword llvmType token metadata opaque
syntax keyword llvmType label nextgroup=llvmTarget skipwhite
syntax keyword llvmConstant true false null none undef poison zeroinitializer

" Attributes and flags change with each release, so any other word is one.
syntax match llvmKeyword /\<\l\w\+\>:\@!/
syntax match llvmType /\<i\d\+\>/
syntax match llvmNumber /\<-\=\%([us]\=0x[KLMHR]\=\x\+\|\d\+\%(\.\d*\)\=\%([eE][-+]\=\d\+\)\=\)\>/
syntax match llvmValue /%\%(\k\+\|"[^"]*"\)/
syntax match llvmTarget /%\%(\k\+\|"[^"]*"\)/ contained
syntax match llvmSymbol /[@$]\%(\k\+\|"[^"]*"\)/
syntax match llvmMetadata /[!#]\k\+/
syntax region llvmString start=/\%(\<c\|!\)\="/ end=/"\|$/
syntax match llvmLabel /^\s*\%(\k\+\|"[^"]*"\):\ze\s*\%(;\|$\)/
syntax match llvmComment /;.*/ contains=llvmDirective,llvmDump,@Spell
syntax match llvmDirective /\<\%(RUN:\|CHECK[-A-Z]*:\|irls: ignore\)/ contained
syntax match llvmDump /\*\*\* IR .*/

highlight default link llvmComment Comment
highlight default link llvmConstant Constant
highlight default link llvmDefinition Keyword
highlight default link llvmDirective SpecialComment
highlight default link llvmDump Title
highlight default link llvmInstruction Statement
highlight default link llvmKeyword StorageClass
highlight default link llvmLabel Label
highlight default link llvmMetadata PreProc
highlight default link llvmNumber Number
highlight default link llvmString String
highlight default link llvmSymbol Function
highlight default link llvmTarget Label
highlight default link llvmType Type
highlight default link llvmValue Identifier

let b:current_syntax = 'llvm'
