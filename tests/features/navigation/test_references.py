import pytest

from irls.features.navigation.references import references
from tests.support.marked import marked

CASES = {
    "a group's definition has every member's uses": """
           %$0x:2 = acme.two
        // ^^ def
        acme.use %x#0, %x#1, %x
        //       ^^^^  ^^^^  ^^""",
    "a member has its own": """
           %x:2 = acme.two
        // ^^ def
        acme.use %x#0, %x#$01
        //             ^^^^""",
    "a symbol, not its namesakes": """
        func.func private @$0f()
        //                ^^ def
        module @m {
          func.func private @f()
        }
        acme.op {a = @f, b = @"f", c = @m::@f, d = "@f", e = @ff} // @f
        //           ^^      ^^^^
        // -----
        func.func private @f()""",
    "a symbol in generic form": """
        "func.func"() <{function_type = () -> (), sym_name = "f"}> ({
        //                                                   ^^^ def
          "func.call"() <{callee = @$0f}> : () -> ()
        //                         ^^
        }) : () -> ()""",
    "a type, not a value or a block of its name": """
           %$0T = type { ptr }
        ;  ^^ def
        @g = global %T zeroinitializer
        ;           ^^
        define void @f(i8 %T) {
          store i8 %T, ptr null
        }
        define void @b() {
          br label %T
        T:
          alloca %T
        ;        ^^
        }
        define void @c() {
          alloca %T
        ;        ^^
        }""",
    "a value in debug information": """
        define void @f(i8 %$0a) {
        ;                 ^^ def
          #dbg_value(i8 %a, !1, !DIExpression(), !2)
        ;               ^^
          call void @f(metadata i8 %a) [ "deopt"(i8 %a) ]
        ;                          ^^               ^^
        }""",
    "a block, from outside too": """
        @p = global ptr blockaddress(@f, %$0b)
        ;                                ^^
        @q = global ptr blockaddress(@g, %b)
        define void @f() {
          br label %b
        ;          ^^
           b:
        ;  ^ def
          ret void
        }""",
    "metadata, not a longer number": """
           !$01 = !{ !1, !12}
        ;  ^^ def  ^^
        !12 = !{!"!1"}""",
    "a comdat that is implied": """
           $f$0 = comdat any
        ;  ^^ def
        @g = global i8 0, comdat($f)
        ;                        ^^
        define void @f() comdat {
        ;                ^^^^^^
        }""",
}


@pytest.mark.parametrize("source", CASES.values(), ids=CASES)
def test_references(source):
    case = marked(source)
    expected = sorted((span, label == "def") for span, label in case.marks)
    assert references(case.snapshot, case.cursor) == expected
