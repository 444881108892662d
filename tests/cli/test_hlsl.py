"""HLSL means what it means to Direct3D, whichever compiler it goes through; or it is refused, with the way out."""

import numpy as np
import pytest

from standalone_kernels import NO_COMPILERS, WITH_SLANG, failure_of, kernel
from tool import verify

BIG = 0x80000001
HEAD = """
StructuredBuffer<uint> Zeros;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Bytes;
RWStructuredBuffer<uint> Words;
RWBuffer<uint> Texels;
typedef RWByteAddressBuffer Raw;
Raw Aliased;
groupshared uint shared_words[4];
static const uint BIG = 0x80000001u;
static uint unset, preset = 3, unset_array[2];
uint4 scan4(uint4 v) { v.y += v.x; v.z += v.y; v.w += v.z; return v; }
uint2 count_up(inout uint calls) { ++calls; return calls.xx; }
uint next() { static uint calls; return ++calls; }
uint size_of(RWBuffer<uint> Bytes) { uint size; Bytes.GetDimensions(size); return size; }
void add_one(inout uint x) { ++x; }
void set_first(inout uint all[4]) { all[0] = 1; }
"""

# The body of a function of z, which is 0 in a way that no compiler sees, and what it returns. Each buffer has 64 bytes.
ON_ONE_THREAD = {
    "uint size; Bytes.GetDimensions(size); return size;": 64,
    "uint sizes[2]; Aliased.GetDimensions(sizes[1]); return sizes[1];": 64,
    "uint size, stride; Words.GetDimensions(size, stride); return 100 * size + stride;": 1604,
    "return size_of(Texels);": 16,
    "Words[0] = z; InterlockedCompareStore(Words[0], 0, 7); return Words[0];": 7,
    "Words[0] = 1 + z; InterlockedCompareStore(Words[0], 0, 7); return Words[0];": 1,
    "Bytes.Store(4, z); Bytes.InterlockedCompareStore(4, 0, 7); return Bytes.Load(4);": 7,
    "shared_words[0] = z; InterlockedCompareStore(shared_words[0], 0, 7); return shared_words[0];": 7,
    "uint old; Bytes.Store(0, 3); Bytes.InterlockedAdd(0, 1, old); return 10 * Bytes.Load(0) + old;": 43,
    "uint old; Bytes.Store(0, 3); Bytes.InterlockedCompareExchange(0, 3, 7, old); return 10 * Bytes.Load(0) + old;": 73,
    "Words[0] = BIG; InterlockedMax(Words[0], 2); return Words[0];": BIG,
    "Bytes.Store4(0, 1 + z); Bytes.Store4(0, scan4(Bytes.Load4(0))); return Bytes.Load(12);": 4,
    "Bytes.Store2(0, uint2(1, 2)); Bytes.Store2(0, Bytes.Load2(0).yx); return 10 * Bytes.Load(0) + Bytes.Load(4);": 21,
    "uint calls = z; if (z == 0) Bytes.Store2(0, count_up(calls)); else return 9; return calls;": 1,
    "Bytes.Store(0, -1 + int(z)); return Bytes.Load(0);": -1,
    "return unset + unset_array[1 + z] + preset;": 3,
    "next(); return next();": 2,
    "return 0xffffffff >> (28 + z);": 15,
    "return (4294967295) / 2 + z;": 0x7FFFFFFF,
    "float f = 0xffffffff; return f + z > 0;": 1,
    "return 1 + z << 32 + 2 + z | 1;": 5,
    "uint i = 10 + z; i *= 1.5; return i;": 15,
    "return int(fmod(z - 5.0, 3)) + 10 * int((z - 5.0) % 3);": -22,
    "return (int(z) - 5) % 3;": -2,
    "return abs(BIG + z) + abs(int(z) - 2);": BIG + 2,
    "return mad(BIG, 3 + z, 2u);": 3 * BIG + 2,
    "return max(BIG + z, 0) + min(5, BIG + z);": BIG + 5,
    "return dot(uint2(0x1000001, z), uint2(1, 1));": 0x1000001,
    "return asuint(-1.#INF) + z;": 0xFF800000,
}

# Functions of the thread t, and what the last of four returns.
IN_A_WAVE = {
    "return WavePrefixSum(t + 1);": 6,
    "return WavePrefixProduct(t + 2);": 24,
    "return WavePrefixCountBits(t != 1);": 2,
    "return WaveActiveCountBits((t & 1) != 0);": 2,
    "return WaveActiveMax(t == 1 ? BIG : t);": BIG,
    "return WaveReadLaneAt(BIG + t, 2);": BIG + 2,
    "bool2 same = WaveActiveAllEqual(uint2(z, t)); return same.x + 2 * same.y;": 1,
}

PLAN = """robust_access()
dispatch { "s.hlsl", groups = 1, bind = { Zeros = input, Results = output, Bytes = buffer(64), Words = buffer(64),
                                          Texels = buffer(64), Aliased = buffer(64) } }"""


def probing(bodies):
    """A kernel whose last thread writes what each body returns."""
    functions = [f"uint probe{i}(uint t, uint z) {{ {body} }}" for i, body in enumerate(bodies)]
    calls = [
        f"{'' if body in IN_A_WAVE else 'if (t == 3) '}value = probe{i}(t, Zeros[0]); if (t == 3) Results[{i}] = value;"
        for i, body in enumerate(bodies)
    ]
    main = ["[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { uint value = 0;", *calls, "}"]
    return kernel(PLAN, {"s.hlsl": "\n".join([HEAD, *functions, *main])})


@pytest.mark.parametrize(
    ("env", "compiler"), [(NO_COMPILERS, "glslang"), (WITH_SLANG, "Slang")], ids=["glslang", "slang"]
)
def test_each_construct_has_the_value_that_hlsl_defines(env, compiler):
    expected = {body: value % 2**32 for body, value in (ON_ONE_THREAD | IN_A_WAVE).items()}
    np.save("in.npy", np.zeros(len(expected), np.uint32))
    case = ["--kernel", probing(expected), "--input", "in.npy", "--save-output", "out.npy"]
    row = verify(*case, code=1, env=env).row("mine")
    assert row["status"] == "wrong", row["reason"]  # As a scan.
    assert row["compiler"].startswith(compiler), row
    assert dict(zip(expected, np.load("out.npy").tolist(), strict=True)) == expected


@pytest.mark.parametrize(
    ("body", "construct"),
    [
        ("Bytes.Store(0, 2.0 + z); return 0;", "Store of a float or a vector wrongly; write asuint(x)"),
        ("Bytes.Store(0, uint2(1, z)); return 0;", "Store of a float or a vector"),
        ("add_one(Texels[z]); return 0;", "s.hlsl:19: glslang would compile an element of a RWBuffer as an inout"),
        ("set_first(shared_words); return 0;", "a groupshared array as an inout or out argument"),
        ("return 0; } const uint TILE = 4; void unused() {", "Write `static const`"),
        ("uint2x2 m = z; return (m + 1)[1][1];", "a matrix of integers"),
        ("Bytes.InterlockedMin(0, int(z) - 1); return 0;", "no fault of the shader's"),
    ],
)
def test_what_glslang_would_get_wrong_is_refused_by_name(body, construct):
    status, reason = failure_of(probing([body]), "--n", 1, env=NO_COMPILERS)
    assert status == "compile_error"
    assert construct in reason
    assert "DXC" in reason


@pytest.mark.parametrize(("count", "is_right"), [("size / 4", True), ("size", False)])
def test_a_byte_address_buffer_is_measured_in_bytes(count, is_right):
    shader = f"""ByteAddressBuffer a; RWStructuredBuffer<uint> b;
    [numthreads(1, 1, 1)] void main() {{
      uint size, sum = 0;
      a.GetDimensions(size);
      for (uint i = 0; i < {count}; ++i) b[i] = sum += a.Load(4 * i);
    }}"""
    folder = kernel('dispatch { "s.hlsl", groups = 1, bind = { input, output } }', {"s.hlsl": shader})
    row = verify("--kernel", folder, "--n", 9, code=0 if is_right else 1, env=NO_COMPILERS).row("mine")
    assert is_right or row["status"] == "wrong"
