// Uses an exported exclusive sum on a device with no optional feature, rightly and wrongly. test_web_export.py judges.
(async (source) => {
  const { createScan } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const scan = await createScan(device);
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

  function bufferOf(words, usage = STORAGE | COPY_SRC | COPY_DST) {
    const buffer = device.createBuffer({ size: 4 * words.length, usage });
    device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
    return buffer;
  }

  function submit(record) {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  }

  async function read(buffer) {
    const readable = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    submit((encoder) => encoder.copyBufferToBuffer(buffer, 0, readable, 0, buffer.size));
    await readable.mapAsync(GPUMapMode.READ);
    return [...new Uint32Array(readable.getMappedRange())];
  }

  // The arrays are no whole number of vectors, and have no room to spare.
  const [input, output, words] = [bufferOf([3, 1, 4, 1, 5, 9, 2]), bufferOf(Array(7).fill(77)), bufferOf(Array(8).fill(77))];
  const at = (word) => ({ buffer: words, offset: 4 * word });
  submit((encoder) => {
    scan.record(encoder, { input, output, count: bufferOf([7]), total: at(0), dispatch: { ...at(2), workgroupSize: 8 } });
    scan.record(encoder, { input: bufferOf([]), output: bufferOf([]), count: 0, total: at(1) });
    scan.record(encoder, { input: bufferOf([65536 * 8]), output: bufferOf([0]), count: 1, dispatch: { ...at(5), workgroupSize: 8 } });
  });
  const seen = { build: scan.build, total: await scan.readTotal(), output: await read(output), words: await read(words), refusals: {} };

  const run = (changes) => submit((encoder) => scan.record(encoder, { input, output, count: 7, ...changes }));
  const huge = () => device.createBuffer({ size: 4 * scan.maxCount + 4, usage: STORAGE });
  const mistakes = {
    "a build that the device lacks": () => createScan(device, { build: "subgroups" }),
    "a pass for an encoder": () => scan.record(device.createCommandEncoder().beginComputePass(), { input, output, count: 7 }),
    "a misspelt key": () => run({ totals: words }),
    "a misspelt key of a range": () => run({ total: { buffer: words, byteOffset: 4 } }),
    "no count": () => run({ count: undefined }),
    "a fraction": () => run({ count: 1.5 }),
    "too short an output": () => run({ output: { buffer: output, size: 24 } }),
    "in place": () => run({ output: input }),
    "a usage": () => run({ count: bufferOf([1], STORAGE | COPY_DST) }),
    "an offset": () => run({ input: { buffer: input, offset: 4 }, count: 1 }),
    "past the end": () => run({ dispatch: { ...at(6), workgroupSize: 1 } }),
    "over the limit": () => run({ input: huge(), output: huge(), count: words }),
    "a count above the capacity": () => (run({ count: bufferOf([8]) }), scan.readTotal()),
    "destroyed": () => (scan.destroy(), run({})),
  };
  for (const [name, mistake] of Object.entries(mistakes)) {
    seen.refusals[name] = await Promise.try(mistake).then(() => "no error", (error) => error.message);
  }
  return seen;
});
