# shellcheck shell=bash disable=SC2154
# Translates lookback to Metal's language, as MoltenVK would. No Metal compiler checks the result.
need_packages spirv-cross
build_here
capped 600 "$BUILD_DIR/scanbench" export --device cpu --profile none --limit int64_atomics=0 --out scan
rm scan/*-atomic64.spv # Metal has no such atomics, so the header would not pick these.
for module in scan/*.spv; do
  capped 60 spirv-cross --msl --msl-version 20300 "$module" | grep -c '^kernel void'
done
