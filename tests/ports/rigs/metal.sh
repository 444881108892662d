# shellcheck shell=bash disable=SC2154
# Translates every path of every kernel to Metal's language, as MoltenVK would. No Metal compiler checks the result.
need_packages spirv-cross
"$root/scripts/build" -DSCANBENCH_TESTS=ON
METAL_EVERY_KIND=1 capped 1800 "$("$root/scripts/python-env" "$root/tests/requirements.txt")/bin/pytest" -q \
  -p no:cacheprovider "$root/tests/cli/test_metal.py"

# An export's shaders differ a little, and must suit older versions of the language too.
for placement in separate in-place; do
  capped 600 "$BUILD_DIR/scanbench" export --device cpu --limit int64_atomics=0 --placement $placement --out $placement
  rm $placement/*-atomic64.spv # Metal has no such atomics, so the header would not pick these.
  for module in "$placement"/*.spv; do
    capped 60 spirv-cross --msl --msl-version 20300 "$module" | grep -c '^kernel void'
  done
done
