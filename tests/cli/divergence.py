"""Finds subgroup operations and barriers in optimised SPIR-V that not every invocation is sure to run.

Lanes that part at a branch must meet again after it only if the whole workgroup reached the branch together. So inside
code for one subgroup, no branch on a lane's own value may precede a shuffle or a ballot.
"""

import subprocess
from collections import defaultdict
from dataclasses import dataclass

from tool import BUILD, ROOT

# A value is the same throughout one of these.
WORKGROUP, SUBGROUP, LANE = range(3)
SPIRV_SUBGROUP_SCOPE = 3
BUILT_INS = {"WorkgroupId": WORKGROUP, "WorkgroupSize": WORKGROUP, "SubgroupSize": WORKGROUP, "SubgroupId": SUBGROUP}


@dataclass
class Construct:
    """A selection or a loop: the instructions from its header to its merge block."""

    start: int
    end: int
    is_loop: bool
    conditions: list
    scope: int = WORKGROUP


def spirv_of(cases):
    """Compiles cases such as "lookback type=f16 ROWS=2" with write_spirv.cpp, and names the files."""
    lines = []
    for number, case in enumerate(cases):
        kernel, *settings = case.split()
        lines.append(" ".join([str(number), f'"{(ROOT / "kernels" / kernel).as_posix()}"', *settings]))
    done = subprocess.run([BUILD / "write_spirv"], input="\n".join(lines), capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split()


def instructions_of(path):
    """Each as its result, its operation and its operands."""
    text = subprocess.check_output(["spirv-dis", "--raw-id", "--no-header", path], text=True)
    lines = [line.split() if " = Op" in line else ["", "=", *line.split()] for line in text.splitlines()]
    return [(words[0], words[2], words[3:]) for words in lines if len(words) > 2]


def constructs_of(code):
    labels = {result: at for at, (result, op, _) in enumerate(code) if op == "OpLabel"}
    constructs = []
    for at, (_, op, operands) in enumerate(code):
        if op in ("OpSelectionMerge", "OpLoopMerge"):
            end, is_loop = labels[operands[0]], op == "OpLoopMerge"
            exits = [each for each in code[at + 1 : end] if operands[0] in each[2]] if is_loop else [code[at + 1]]
            constructs.append(Construct(at, end, is_loop, [each[2][0] for each in exits if each[1] != "OpBranch"]))

    # A jump out of an inner construct, as by break, continue or return, makes the outer one depend on its conditions.
    for at, (_, op, operands) in enumerate(code):
        if op not in ("OpBranch", "OpBranchConditional", "OpSwitch"):
            continue
        for target in (labels[each] for each in operands if each in labels):
            for left in (each for each in constructs if each.start < at < each.end < target):
                outer = [each for each in constructs if each.start < at and target <= each.end][-1]
                outer.conditions += left.conditions
    assert sum(op == "OpReturn" for _, op, _ in code) == 1
    return constructs


def settle_scopes(code, constructs):
    """Follows each value from the built-ins and atomics that it depends on, until nothing changes."""
    scopes = defaultdict(int)
    for _, op, operands in code:
        if op == "OpDecorate" and operands[1] == "BuiltIn":
            scopes[operands[0]] = BUILT_INS.get(operands[2], LANE)
    own = {result: result for result, op, operands in code if op == "OpVariable" and "Function" in operands}
    merging_at = {construct.end: construct for construct in constructs}

    before = None
    while before != scopes:
        before, merging = scopes.copy(), None
        for construct in constructs:
            construct.scope = max((scopes[each] for each in construct.conditions), default=WORKGROUP)
        for at, (result, op, operands) in enumerate(code):
            scope = max((scopes[each] for each in operands), default=WORKGROUP)
            if op == "OpLabel":
                merging = merging_at.get(at)
            elif op == "OpAccessChain" and operands[1] in own:
                own[result] = own[operands[1]]
            elif op == "OpStore" and operands[0] in own:
                scope = max([scope] + [each.scope for each in constructs if each.start < at < each.end])
                scopes[own[operands[0]]] = max(scopes[own[operands[0]]], scope)
            elif op == "OpPhi" and merging:
                scope = max(scope, merging.scope)
            elif op.startswith("OpAtomic"):
                scope = LANE
            elif op == "OpGroupNonUniformBallot":
                scope = SUBGROUP
            elif op == "OpGroupNonUniformShuffle":
                scope = max(SUBGROUP, scopes[operands[3]])
            if result:
                scopes[result] = max(scopes[result], scope)


def joins_lanes(op):
    """BallotFindLSB and BallotFindMSB read only their own lane's operand."""
    return op.startswith("OpGroupNonUniform") and "BallotFind" not in op


def unsafe_branches(path):
    """The operations around each branch after which lanes may still be apart at a subgroup operation."""
    code = instructions_of(path)
    constructs = constructs_of(code)
    settle_scopes(code, constructs)
    found = []
    for branch in (each for each in constructs if each.scope == LANE):
        around = [each for each in constructs if each.start <= branch.start < each.end]
        apart = next(each for each in around if each.scope > WORKGROUP)
        start = next((each for each in around if each.is_loop and each.start >= apart.start), branch).start
        if any(joins_lanes(op) for _, op, _ in code[start : apart.end]):
            found.append(" ".join(op for _, op, _ in code[branch.start - 3 : branch.end][:16]))
    return found


def metal_barriers(path):
    """For each barrier or fence: who must reach it in Metal before 3.2, and who is sure to reach it together.

    There a fence is a barrier too, and either one spans the threadgroup unless both its scopes are the subgroup's.
    """
    code = instructions_of(path)
    constructs = constructs_of(code)
    settle_scopes(code, constructs)
    constants = {result: operands[1] for result, op, operands in code if op == "OpConstant"}
    found = []
    for at, (_, op, operands) in enumerate(code):
        if op in ("OpControlBarrier", "OpMemoryBarrier"):
            is_narrow = all(int(constants[scope]) >= SPIRV_SUBGROUP_SCOPE for scope in operands[:-1])
            together = max((each.scope for each in constructs if each.start < at < each.end), default=WORKGROUP)
            found.append((SUBGROUP if is_narrow else WORKGROUP, together))
    return found
