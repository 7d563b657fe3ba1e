"""Rewrites irls/ir/verify/llvm/generated/ from the headers of LLVM 14 to 22.

Run it as `python -m tests.support.regenerate_llvm PREFIX...`, with one installation for each
release: a folder with `bin/llvm-tblgen` and `include/llvm`, such as Debian's /usr/lib/llvm-22 or
an environment with conda-forge's `llvmdev`.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from irls.ir.verify.llvm.releases import GENERATED, NEWEST, OLDEST

PLACES = {"FnAttr": "function", "ParamAttr": "parameter", "RetAttr": "result"}
KINDS = {"EnumAttr": "plain", "TypeAttr": "typed", "StrBoolAttr": "boolean"}
ENUMERATORS = {
    "BinaryFormat/Dwarf.def": {
        f"DW_{name}": f"DW_{name}_"
        for name in ("TAG", "ATE", "LANG", "LNAME", "CC", "OP", "VIRTUALITY", "APPLE_ENUM_KIND")
    },
    "IR/DebugInfoFlags.def": {"DI_FLAG": "DIFlag", "DISP_FLAG": "DISPFlag"},
}
OVERLOADS = {
    "Any": "any",
    "iAny": "anyint",
    "fAny": "anyfloat",
    "vAny": "anyvector",
    "pAny": "anyptr",
    "iPTRAny": "anyptr",
}
DERIVATIONS = {
    "LLVMMatchType": "same",
    "LLVMExtendedType": "wide",
    "LLVMTruncatedType": "narrow",
    "LLVMVectorElementType": "element",
    "LLVMVectorOfBitcastsToInt": "bits",
    "LLVMVectorOfAnyPointersToElt": "pointers",
    "LLVMPointerTo": "pointer",
    "LLVMPointerToElt": "pointer",
    "LLVMAnyPointerToElt": "pointer",
    "LLVMSubdivide2VectorType": "split 2",
    "LLVMSubdivide4VectorType": "split 4",
    "LLVMHalfElementsVectorType": "part 2",
    **{
        f"LLVMOne{name}ElementsVectorType": f"part {parts}"
        for name, parts in (("Third", 3), ("Fifth", 5), ("Seventh", 7))
    },
}
SCALARS = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
    "ppcf128": "ppc_fp128",
    "x86mmx": "x86_mmx",
    "x86amx": "x86_amx",
    "MetadataVT": "metadata",
    "OtherVT": "{}",
    "isVoid": "...",
    "externref": "ptr addrspace(10)",
    "funcref": "ptr addrspace(20)",
    "exnref": "unchecked",
    "aarch64svcount": 'target("aarch64.svcount")',
}


class Installation:
    def __init__(self, prefix):
        self.tblgen = Path(prefix) / "bin/llvm-tblgen"
        self.include = Path(prefix) / "include"
        version = re.search(r"LLVM_VERSION_MAJOR (\d+)", self.header("Config/llvm-config.h"))
        self.release = int(version[1])

    def header(self, name):
        return (self.include / "llvm" / name).read_text(encoding="utf-8")

    def records(self, name):
        command = [self.tblgen, "--dump-json", "-I", self.include, self.include / "llvm" / name]
        return json.loads(subprocess.check_output(command))


def words_of(installation):
    """Each word of the release, with the set that it is in."""
    records = installation.records("IR/Attributes.td")
    for attribute in map(records.get, records["!instanceof"]["Attr"]):
        name, kind = attribute["AttrString"], attribute["!superclasses"][-1]
        if kind in KINDS:
            yield KINDS[kind], name
        if "Str" not in kind:
            yield "keyword", name
            properties = (one["def"] for one in attribute["Properties"])
            yield from ((PLACES[one], name) for one in properties if one in PLACES)
    tokens = re.findall(r"^\s*kw_(\w+)", installation.header("AsmParser/LLToken.h"), re.MULTILINE)
    summaries = tokens.index("uselistorder_bb") + 1
    yield from (("keyword", one) for one in tokens[:summaries])
    yield from (("summary", one) for one in tokens[summaries:])
    conventions = tokens[tokens.index("cc") : tokens.index("attributes")]
    yield from (("convention", one) for one in conventions)
    dwarf = installation.header("BinaryFormat/Dwarf.h")
    for file, macros in ENUMERATORS.items():
        for macro, prefix in macros.items():
            pattern = rf"^HANDLE_{macro}\([^,]+,\s*(\w+)"
            found = re.findall(pattern, installation.header(file), re.MULTILINE)
            yield from ((prefix, name) for name in found)
    yield from (("DW_MACINFO_", name) for name in re.findall(r"DW_MACINFO_(\w+) = 0x", dwarf))
    extensions = re.findall(r"\bDW_OP_(LLVM_\w+) =", dwarf)
    yield from (("DW_OP_", name) for name in extensions)


def spelling(value_type):
    if vector := re.fullmatch(r"(nx)?v(\d+)(\w+)", value_type):
        return f"<{'vscale x ' if vector[1] else ''}{vector[2]} x {spelling(vector[3])}>"
    return SCALARS.get(value_type, value_type)


class Intrinsics:
    """The notation is that of irls/ir/verify/llvm/intrinsics/patterns.py."""

    def __init__(self, installation):
        self.records = records = installation.records("IR/Intrinsics.td")
        types = [records[name] for name in records["!instanceof"]["LLVMType"]]
        # A vector whose length has no code is encoded as its element, and must not displace that.
        types.sort(key=lambda one: -len(one["VT"]["def"]))
        self.by_encoding = {tuple(one["Sig"]): one for one in types if "Sig" in one}

    def __iter__(self):
        for record in map(self.records.get, self.records["!instanceof"]["Intrinsic"]):
            name = record["LLVMName"] or "llvm." + record["!name"][4:].replace("_", ".")
            yield record["TargetPrefix"], name.removeprefix("llvm."), self.signature(record)

    def signature(self, intrinsic):
        results, parameters = (
            [self.records[one["def"]] for one in intrinsic[key]]
            for key in ("RetTypes", "ParamTypes")
        )
        overloads = [at for at, one in enumerate(results + parameters) if one["isAny"]]
        spelled = [self.pattern(one, overloads) for one in parameters]
        for index, limits in self.immediates(intrinsic).items():
            if index < len(spelled):
                spelled[index] += f" ={limits}"
        returned = [self.pattern(one, overloads) for one in results]
        return f"{', '.join(one for one in returned if one != '...')}; {', '.join(spelled)}"

    def immediates(self, intrinsic):
        properties = [self.records[one["def"]] for one in intrinsic["IntrProperties"]]
        limits = {
            one["ArgNo"]: f"{one['Lower']}:{one['Upper']}"
            for one in properties
            if "Range" in one["!superclasses"]
        }
        return {
            one["ArgNo"] - 1: limits.get(one["ArgNo"], "")
            for one in properties
            if "ImmArg" in one["!superclasses"]
        }

    def pattern(self, type_, overloads):
        kind, value_type = type_["!superclasses"][-1], type_["VT"]["def"]
        if "LLVMMatchType" in type_["!superclasses"]:
            how = DERIVATIONS.get(kind)
            if kind == "LLVMScalarOrSameVectorWidth":
                how = f"lanes {self.lane(type_, overloads)}"
            elif kind == "LLVMOneNthElementsVectorType":
                how = f"part {type_['Sig'][2]}"
            if how is None:
                raise ValueError(f"{kind} is a new way to derive a type")
            return f"#{overloads[type_['Number']]} {how}"
        if value_type == "iPTR":
            space = type_["AddrSpace"] if "AddrSpace" in type_ else sum(type_["Sig"][1:2])
            return f"ptr addrspace({space})" if space else "ptr"
        return OVERLOADS.get(value_type) or spelling(value_type)

    def lane(self, type_, overloads):
        if "ElTy" in type_:
            return spelling(type_["ElTy"]["def"])
        return self.pattern(self.by_encoding[tuple(type_["Sig"][2:])], overloads)


def span(releases):
    return f"{min(releases)}-{max(releases)}"


def write(name, content):
    text = json.dumps(content, indent=0, sort_keys=True)
    (GENERATED / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def grouped(releases_of):
    """From (set, name) to releases, into set, then releases, then names."""
    groups = defaultdict(lambda: defaultdict(list))
    for (group, name), releases in sorted(releases_of.items()):
        groups[group][span(releases)].append(name)
    return {
        group: {releases: " ".join(names) for releases, names in members.items()}
        for group, members in groups.items()
    }


def main(prefixes):
    installations = [Installation(prefix) for prefix in prefixes]
    if sorted(one.release for one in installations) != list(range(OLDEST, NEWEST + 1)):
        sys.exit(f"give one installation for each release from {OLDEST} to {NEWEST}")
    words, intrinsics, targets = defaultdict(set), defaultdict(set), set()
    for installation in installations:
        for word in words_of(installation):
            words[word].add(installation.release)
        for target, name, signature in Intrinsics(installation):
            intrinsics[signature, name].add(installation.release)
            targets.add(target)
    files = defaultdict(dict)
    for (signature, name), releases in intrinsics.items():
        first, _, rest = name.partition(".")
        file, short = (first, rest) if first in targets else ("common", name)
        files[file][signature, short] = releases
    for stale in GENERATED.rglob("*.json"):
        stale.unlink()
    write("words", grouped(words))
    for file, content in files.items():
        write(f"intrinsics/{file}", grouped(content))


if __name__ == "__main__":
    main(sys.argv[1:])
