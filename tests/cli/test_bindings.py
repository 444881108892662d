"""--bindings: one choice under the contract gives every kernel descriptors."""

from tool import FIXTURES, SCANS, altered_kernel, measure, verify, with_first_statement

RELEASED = FIXTURES / "release-0.1.0" / "kernels"
DESCRIPTORS = ["--bindings", "descriptors"]


def test_every_kernel_is_clean_under_validation_over_pieces_and_changing_counts():
    limits = ["--limit", "allocation_bytes=192Ki,workgroups=5"]
    verify("--kernel", "all", "--mode", "exclusive,reduce", "--n", 40_001, *DESCRIPTORS, *limits, "--validate")
    assert len(verify("--kernel", "all", "--n", 6000, "--vary-n", *DESCRIPTORS).json["verified"]) == len(SCANS)


def test_it_is_an_axis_that_shows_only_away_from_its_default():
    rows = measure("--kernel", "reduce-then-scan", "--n", 5000, "--bindings", "all").rows
    plain = rows["reduce-then-scan/u32/add/inclusive/warm/5000"]
    bound = rows["reduce-then-scan/u32/add/inclusive/warm/5000/bindings:descriptors"]
    assert bound["bindings"] == "descriptors"
    assert bound["shader_hash"] != plain["shader_hash"]


def test_an_array_longer_than_a_binding():
    verify("--kernel", "reduce-then-scan", "--n", "2^25+1", *DESCRIPTORS)


def test_released_folders_that_keep_to_the_accessors_get_descriptors():
    folders = ",".join(str(RELEASED / name) for name in ("my-brent-kung", "my-arm-uvec4", "my-starter"))
    verify("--kernel", folders, "--n", 5000, *DESCRIPTORS, "--validate")


def test_a_kernel_with_addresses_of_its_own_is_unsupported_and_a_broken_one_is_an_error():
    def outcome(kernel):
        (row,) = verify("--kernel", kernel, "--n", 5000, *DESCRIPTORS, code=1).rows.values()
        return row["status"], "--bindings addresses" in row["reason"].split("Repeat it")[0]

    assert outcome(RELEASED / "my-lookback") == ("unsupported", True)
    assert outcome(with_first_statement("aside", "Words(pass.target).at[0] = 0;")) == ("unsupported", True)
    assert outcome(altered_kernel("broken", "barrier();", "barrier(;")) == ("compile_error", False)
