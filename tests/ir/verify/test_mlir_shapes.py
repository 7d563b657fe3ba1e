"""Each case is one valid operation. `«right¦wrong¦words»` marks a slip and what its error says.

An operand's name tells its type unless the operation writes that: see `_PARAMETERS`.
"""

import re

import pytest

from tests.support.said import errors_in

_PARAMETERS = {"%i": "index", "%f": "f32", "%d": "f64", "%b": "i1", "%m2x3": "vector<2x3xi1>"}
_SLIP = re.compile("«([^¦]*)¦([^¦]*)¦([^»]*)»")
_GENERIC = """linalg.generic {indexing_maps = [%s], iterator_types = [%s]} """
_IDENTITY = "affine_map<(i, j) -> (i, j)>"

TENSOR = [
    "%r = tensor.empty(%i«¦, %i¦dynamic sizes to be 1 (the number of `?`») : tensor<?x4xf32>",
    "%r = tensor.extract %A[%i«, %i¦¦indices to be 2 (the rank of `%A`), found 1»]"
    " : A=tensor<2x3xf32>;",
    "%r = tensor.insert %f into %A[%i«¦, %i¦number of indices»] : A=tensor<2xf32>;",
    "%r = tensor.cast %A : A=tensor<2x?xf32>; to tensor<«?¦3¦to be `[2, ?]`»x5x«f32¦f16¦`f32`»>",
    "%r = tensor.bitcast %A : A=tensor<2xf32>; to tensor<2x«i32¦i64¦to be 32»>",
    "%r = tensor.from_elements %f, %f«, %f¦¦elements to be 3» : tensor<3xf32>",
    "%r = tensor.splat %f«[%i]¦¦dynamic sizes» : tensor<?xf32>",
    "%r = tensor.extract_slice %A[0, %i«¦, 0¦length of `offsets` to be 2»] [1, «4¦3¦`[1, 3]`»]"
    " [1, 1] : A=tensor<8x8xf32>; to tensor<4x«f32¦i32¦element type»>",
    "%r = tensor.insert_slice %A into %B[0, 0] [«%i¦2¦`[2, 1]`», 1] [1, 1]"
    " : A=tensor<?xf32>; into B=tensor<8x8xf32>;",
    "%r = tensor.collapse_shape %A [«[0, 1], [2]¦[0, 2], [1]¦in order»«¦, []¦groups to be 2»]"
    " : A=tensor<2x3x?xf32>; into tensor<«6¦5¦`[6, ?]`»x«?¦4¦`[6, ?]`»xf32>",
    "%r = tensor.expand_shape %A [[0, 1]] output_shape [2, 3«¦, 1¦`output_shape` to be 2»]"
    " : A=tensor<«6¦7¦`[6]`»xf32>; into tensor<2x3xf32>",
    "%r = tensor.concat dim(«1¦2¦less than 2») %A, %B : (A=tensor<2x3xf32>;,"
    " B=tensor<«?¦3¦without dimension 1»x4xf32>;) -> tensor<2x«7¦8¦to be 7»xf32>",
    "%r = tensor.reshape %A(%B) : (A=tensor<6xf32>;, B=tensor<«2¦3¦to be 2»xindex>;)"
    " -> tensor<2x«3¦4¦to be 6»xf32>",
    "%r = tensor.pad %A low[1«, 0¦¦`low` to be 2»] high[2, %i] {\n"
    "^bb0(%x: index«, %y: index¦¦arguments to be 2»):\n"
    "tensor.yield «%f : f32¦%d : f64¦to be `f32`»\n"
    "} : A=tensor<4x4xf32>; to tensor<«7¦6¦`[7, ?]`»x9xf32>",
    "%r = tensor.generate %i {\n^bb0(%x: «index¦i32¦to be `index`»):\ntensor.yield %f : f32\n"
    "} : tensor<«?¦4¦dynamic extents»xf32>",
    "%r = tensor.gather %A[%B] gather_dims([«1¦2¦distinct dimensions»]) : (A=tensor<4x5xf32>;,"
    " B=tensor<7x1xindex>;) -> tensor<7x«4¦5¦`[7, 4, 1]`»xf32>",
    "%r = tensor.scatter %A into %B[%C] scatter_dims([0])« unique¦¦expected `unique`»"
    " : (A=tensor<7x1xf32>;, B=tensor<4xf32>;, C=tensor<7x1xindex>;) -> tensor<4xf32>",
]

MEMREF = [
    "%r = memref.alloc(«%i¦¦dynamic sizes»)«[%i]¦¦symbol operands to be 1»"
    " : memref<?xf32, strided<[1], offset: ?>>",
    "%r = memref.load %A[«¦%i¦indices to be 0»] : A=memref<f32>;",
    "memref.store %f, %A[%i«, %i¦¦indices to be 2»] : A=memref<2x2xf32>;",
    "memref.prefetch %A[%i«¦, %i¦indices»], write, locality<1>, instr : A=memref<2xf32>;",
    "%r = memref.atomic_rmw «addf¦addi¦`integer`» %f, %A[%i] : (f32, A=memref<2xf32>;) -> f32",
    "%r = memref.assume_alignment %A, «16¦12¦a power of two» : A=memref<2xf32>;",
    "%r = memref.cast %A : A=memref<2x4xf32>; to memref<2x4xf32,"
    " strided<[«?¦5¦strides», 1], offset: «?¦1¦offset»>«¦, 3¦memory space»>",
    "%r = memref.cast %A : A=memref<*xf32>; to memref<«2¦*¦to have a rank»xf32>",
    "%r = memref.subview %A[1, 2] [2, 2] [1, 1] : A=memref<4x8xf32>;"
    " to memref<2x«2¦3¦`[2, 2]`»xf32, strided<[8, 1], offset: «10¦?¦to be `10`»>>",
    "%r = memref.subview %A[%i] [2] [1] : A=memref<4xf32>;"
    " to memref<2xf32«, strided<[1], offset: ?>¦¦offset of the result to be `?`»>",
    "%r = memref.collapse_shape %A [[0, 1]] : A=memref<2x4xf32, strided<[«8¦9¦contiguous», 2]>>;"
    " into memref<8xf32, strided<[«2¦1¦`[2]`»]>>",
    "%r = memref.collapse_shape %A [] : A=memref<«1¦2¦all 1»xf32>; into memref<f32>",
    "%r = memref.expand_shape %A [[0, 1]] output_shape [2, 4] : A=memref<8xf32, strided<[2]>>;"
    " into memref<2x4xf32, strided<[«8¦4¦`[8, 2]`», 2]>>",
    "%r = memref.expand_shape %A [[0, 1]] output_shape [2, «4¦5¦`[2, 5]`»] : A=memref<8xf32>;"
    " into memref<2x4xf32«¦, strided<[4, 1]>¦no layout»>",
    "%r = memref.reinterpret_cast %A to offset: [«0¦2¦offset»], sizes: [2, «3¦4¦shape»],"
    " strides: [«3¦6¦strides», 1] : A=memref<8xf32>; to memref<2x3xf32>",
    "%r = memref.transpose %A (i, j) -> («j¦i¦distinct», i) : A=memref<2x3xf32>;"
    " to memref<«3¦2¦`[3, 2]`»x2xf32, strided<[1, «3¦2¦`[1, 3]`»]>>",
    "%r = memref.view %A[%i][«%i¦¦sizes to be 1»] : A=memref<64xi8>;"
    " to memref<?xf32«¦, strided<[2]>¦no layout»>",
    "%r = memref.realloc %A : A=memref<2xf32>; to memref<«4¦?¦to be 1»x«f32¦i32¦element»>",
    "%p, %o, %s, %t = memref.extract_strided_metadata %A : A=memref<2«¦x2¦results to be 6»xf32>;"
    " -> memref<«¦1x¦rank of `%p`»f32>, index, index, index",
    "memref.dma_start %A[%i«¦, %i¦the rank of `source_type`»], %B[%i], %i«¦, %i¦4 or 6», %C[%i]"
    " : A=memref<8xf32>;, B=memref<8xf32, 1>;, C=memref<1xi32>;",
]

BUFFERIZATION = [
    "%r = bufferization.alloc_tensor(«%i¦¦dynamic sizes») : tensor<?xf32>",
    "%r = bufferization.to_tensor %A : A=memref<2xf32>; to tensor<«2¦?¦`[2]`»x«f32¦i8¦`f32`»>",
    "%r = bufferization.to_buffer %A : A=tensor<2xf32>; to memref<«2¦3¦`[2]`»xf32, 1>",
    "bufferization.materialize_in_destination %A in «writable¦¦expected `writable`» %B"
    " : (A=tensor<?xf32>;, B=memref<2«¦x2¦shape»xf32>;) -> ()",
    "%r = bufferization.materialize_in_destination %A in «¦restrict¦did not expect `restrict`» %B"
    " : (A=tensor<2xf32>;, B=tensor<2xf32>;) -> tensor<«2¦?¦`tensor<2xf32>`»xf32>",
    "bufferization.dealloc (%A : A=memref<2xf32>;) if (%b«¦, %b¦conditions to be 1»)",
]

LINALG = [
    "%r = "
    + _GENERIC
    % (
        f"affine_map<(i, j) -> (j«¦, i¦rank of `%A` to be 2»)>«, {_IDENTITY}¦¦indexing maps»",
        '"parallel", "«parallel¦paralel¦found `paralel`»"«¦, "reduction"¦the number of loops»',
    )
    + "ins(%A : A=tensor<«3¦4¦to be 4 (dimension 0 of `%A`)»xf32>;) outs(%B : B=tensor<2x3xf32>;) {"
    "\n^bb0(%x: f32, %y: «f32¦f16¦type of `%y` to be `f32`»«¦, %z: f32¦arguments to be 2»):\n"
    "%n = linalg.index «1¦2¦less than 2» : index\n"
    "linalg.yield «%x : f32¦%x, %x : f32, f32¦yielded values to be 1»\n"
    "} -> tensor<2x«3¦?¦`tensor<2x3xf32>`»xf32>",
    _GENERIC
    % ("affine_map<(i) -> (i «* 2¦* 3¦at least 10»)>, affine_map<(i) -> (i)>", '"parallel"')
    + "ins(%A : A=memref<8xf32>;) outs(%B : B=memref<4xf32>;) {\n^bb0(%x: f32, %y: f32):\n"
    "linalg.yield «%x : f32¦%d : f64¦the element type of `%B`»\n}",
    _GENERIC % ("affine_map<(i) -> («i¦0¦loop 0»)>", '"parallel"')
    + "outs(%A : A=memref<4xf32>;) {\n^bb0(%x: f32):\nlinalg.yield %x : f32\n}",
    "linalg.matmul ins(%A, %B : A=memref<2x3xf32>;, B=memref<«3¦4¦to be 3 (dimension 1»x5xf16>;)"
    " outs(%C : C=memref<2x5«¦x1¦rank of `%C` to be 2»xf32>;)",
    "linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>,"
    " affine_map<(m, n, k) -> (k, «n¦k¦a different loop»)>, affine_map<(m, n, k) -> (m, n)>]"
    " ins(%A, %B : A=memref<3x«2¦4¦to be 4»xf32>;, B=memref<3x5xf32>;)"
    " outs(%C : C=memref<2x5xf32>;)",
    "linalg.conv_1d_nwc_wcf {strides = dense<«2¦3¦at least 12»> : tensor<1xi64>}"
    " ins(%A, %B : A=memref<1x9x2xf32>;, B=memref<3x«2¦3¦to be 2»x5xf32>;)"
    " outs(%C : C=memref<1x4x5xf32>;)",
    "linalg.add ins(%A, %B : A=memref<4xf32>;, B=memref<«4¦5¦to be 4»x«f32¦f64¦`f32`»>;)"
    " outs(%C : C=memref<4xf32>;)",
    "%r = linalg.fill ins(%f«¦, %f¦inputs to be 1» : f32«¦, f32¦»)"
    " outs(%A : A=tensor<4xf32>;) -> tensor<«4¦5¦`tensor<4xf32>`»xf32>",
    "%r = linalg.transpose ins(%A : A=tensor<2x3xf32>;) outs(%B : B=tensor<3x2xf32>;)"
    " permutation = [«1, 0¦0, 1¦`[2, 3]`»«¦, 2¦to be 2»]",
    "%r = linalg.broadcast ins(%A : A=tensor<2xf32>;) outs(%B : B=tensor<3x2xf32>;)"
    " dimensions = [«0¦1¦without dimension 1»]",
    "%r = linalg.reduce { arith.addf } ins(%A : A=tensor<2x3xf32>;)"
    " outs(%B : B=tensor<2x«f32¦f64¦element type»>;) dimensions = [«1¦2¦distinct dimensions»]",
    "linalg.map { «math.absf¦math.fma¦3 operands» } ins(%A : A=memref<«2¦?¦`[2]`»xf32>;)"
    " outs(%B : B=memref<2xf32>;)",
    "%r = linalg.pack %A «padding_value(%f : f32)¦¦a `padding_value`» outer_dims_perm = [1, 0]"
    " inner_dims_pos = [«0¦2¦distinct»] inner_tiles = [«4¦5¦`[3, 2, 5]`»] into %B"
    " : A=tensor<7x3xf32>; -> B=tensor<3x«2¦1¦`[3, 2, 4]`»x4xf32>;",
    "%r = linalg.unpack %A inner_dims_pos = [0] inner_tiles = [4«¦, 2¦tile sizes to be 1»] into %B"
    " : A=tensor<2x4xf32>; -> B=tensor<«7¦9¦`[3, 4]`»xf32>;",
    "%r = linalg.softmax dimension(«0¦1¦less than 1») ins(%A : A=tensor<2xf32>;)"
    " outs(%A : tensor<2xf32>) -> tensor<2xf32>",
]

VECTOR = [
    "%r = vector.extract %A[«1¦2¦less than `[2]`»] : vector<«3¦2¦`[3]`»xf32>"
    " from A=vector<2x3xf32>;",
    "%r = vector.insert %f, %A[0«, %i¦¦rank of `%f` to be 1»] : f32 into A=vector<2x3xf32>;",
    "%r = vector.broadcast %A : A=vector<1x3xf32>; to vector<5x2x«3¦4¦to end with `[1, 3]`»xf32>",
    "%r = vector.shape_cast %A : A=vector<2x3xf32>; to vector<«6¦5¦to be 6»x«f32¦i32¦`f32`»>",
    "%r = vector.bitcast %A : A=vector<2x4xi8>; to vector<«2¦1¦`[2]`»x«1¦2¦to be 64»xi32>",
    "%r = vector.shuffle %A, %B [0, «4¦5¦less than 5»] : A=vector<2xf32>;, B=vector<3xf32>;",
    "%r = vector.transpose %A, [1, «0¦1¦distinct»] : A=vector<2x3xf32>;"
    " to vector<3x«2¦3¦`[3, 2]`»xf32>",
    "%r = vector.extract_strided_slice %A {offsets = [«2¦3¦at most `[4]`»], sizes = [2],"
    " strides = [«1¦2¦all 1»]} : A=vector<4x3xf32>; to vector<2x«3¦2¦`[2, 3]`»xf32>",
    "%r = vector.insert_strided_slice %A, %B {offsets = [1, «1¦2¦at most `[3]`»], strides = [1]}"
    " : A=vector<2xf32>; into B=vector<2x3xf32>;",
    "%r = vector.reduction <«add¦xor¦`integer` or `index`»>, %A"
    " : A=vector<2«¦x2¦at most 1»xf32>; into f32",
    "%r = vector.multi_reduction <add>, %A, %B [«0¦1¦without dimension 1»]"
    " : A=vector<2x3xf32>; to B=vector<3xf32>;",
    "%r = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>,"
    " affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],"
    ' iterator_types = ["parallel", "«reduction¦parallel¦a `reduction` loop»"]} %A, %B, %C'
    " : A=vector<2x3xf32>;, B=vector<«3¦4¦to be 3»xf32>; into C=vector<«2¦3¦to be 2»xf32>;",
    "%r = vector.outerproduct %A, %B : A=vector<2xf32>;, B=vector<3x«f32¦f16¦`f32`»>;",
    "%r = vector.transfer_read %A[%i, %i«¦, %i¦indices»], «%f¦%d¦to be `f32`», %m2x3"
    " {in_bounds = [true, true«, true¦¦`in_bounds` to be 3»],"
    " permutation_map = affine_map<(a, b) -> (b, «0¦b¦different dimension», a)>}"
    " : A=memref<?x?xf32>;, vector<«3¦4¦`[2, 4]`»x7x2xf32>",
    "vector.transfer_write %A, %B[%i] : A=vector<«¦2x¦rank of `%A`»4x«i8¦i4¦whole elements»>;,"
    " B=memref<?xi32>;",
    "%r = vector.load %A[%i] : A=memref<8xf32«¦, strided<[2]>¦strides»>;,"
    " vector<4x«f32¦i32¦element type»>",
    "vector.maskedstore %A[%i], %B, %C : A=memref<8xf32>;, B=vector<«4¦2¦`[4]`»xi1>;,"
    " C=vector<4xf32>;",
    "%r = vector.gather %A[%i] [%B], %C, %D : A=memref<8xf32>;, B=vector<«4¦2¦`[4]`»xi32>;,"
    " C=vector<4xi1>;, D=vector<4xf32>; into vector<4xf32>",
    "%r = vector.create_mask %i«, %i¦¦operands to be 2» : vector<2x3xi1>",
    "%r = vector.constant_mask [«2¦3¦at most `[2, 3]`», «1¦0¦all 0»] : vector<2x3xi1>",
    "%r = vector.interleave %A, %A : A=vector<2xf32>; -> vector<«4¦2¦`[4]`»xf32>",
    "%r = vector.mask %B { vector.reduction <add>, %A : A=vector<4xf32>; into f32 }"
    " : B=vector<«4¦2¦the lanes of `vector.reduction`»xi1>; -> «f32¦f64¦the masked»",
    "vector.mask %C { vector.transfer_write %A, %B[%i, %i]"
    " {permutation_map = affine_map<(a, b) -> (b, a)>} : A=vector<2x3xf32>;, B=memref<?x?xf32>; }"
    " : C=vector<«3x2¦2x3¦`[3, 2]`»xi1>;",
]

OTHERS = [
    "%r = tosa.add %A, %B : (A=tensor<1x3xf32>;, B=tensor<2x«1¦2¦to end with»xf32>;)"
    " -> tensor<2x3xf32>",
    "%r = tosa.reduce_sum %A {axis = 1 : i32} : (A=tensor<2x3xf32>;)"
    " -> tensor<«2¦3¦with 1 as dimension 1»x1xf32>",
    "%r, %t = gpu.alloc async (%i«¦, %i¦dynamic sizes») : memref<?xf32>",
    "%r = sparse_tensor.convert %A : A=tensor<2xf32>; to tensor<«?¦3¦`[2]`»xf32>",
]

CASES = TENSOR + MEMREF + BUFFERIZATION + LINALG + VECTOR + OTHERS


def function(operation):
    """`A=type;` is the type of the parameter `%A`."""
    typed = re.compile("([A-D])=([^;]*);")
    types = _PARAMETERS | {f"%{name}": type_ for name, type_ in typed.findall(operation)}
    parameters = ", ".join(f"{name}: {type_}" for name, type_ in types.items())
    body = typed.sub(r"\2", operation)
    return f"func.func @f({parameters}) {{\n{body}\nreturn\n}}\n"


def slips(case):
    """Each wrong operation, with the words of its error. A mark without words joins the last."""
    marks = list(_SLIP.finditer(case))
    for mark, following in zip(marks, [*marks[1:], None], strict=True):
        made = {mark.start(), following.start() if following and not following[3] else None}
        if mark[3]:
            yield _SLIP.sub(lambda one, made=made: one[1 + (one.start() in made)], case), mark[3]


def right(case):
    return _SLIP.sub(r"\1", case)


def _name(case):
    return re.search(r"\w+\.\w+", case)[0]


@pytest.mark.parametrize("case", CASES, ids=_name)
def test_operation_is_valid_and_each_slip_is_one_error(case):
    assert errors_in(function(right(case))) == []
    for operation, words in slips(case):
        messages = [report.message for report in errors_in(function(operation))]
        assert len(messages) == 1 and words in messages[0], (operation, messages)
