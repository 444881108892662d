/** @import { Elements, Scan, ScanJob, ScanOptions, Word } from "./scan.d.ts" */
import { kind, SHADERS } from "./generated.js";

export { kind };

const WORKGROUP_SIZE = 256;
const MOST_GROUPS = 65535; // Along one axis of a dispatch.
const STATUS_BYTES = 128; // The state has this much for each tile, and once more for its counters.
const RESULT = { total: 0, wasClamped: 4, groups: 8, bytes: 20 }; // The shader's struct Result.
const HAS_OUTPUT = kind.mode !== "reduce";
const Total = { u32: Uint32Array, i32: Int32Array, f32: Float32Array }[kind.mode === "select" ? "u32" : kind.type];

/** @type {typeof import("./scan.d.ts").createScan} */
export async function createScan(device, options = {}) {
  if (typeof device?.createComputePipelineAsync !== "function") throw refusal("createScan needs a GPUDevice");
  requireKnownKeys(options, ["build"]);
  if (device.limits.maxComputeInvocationsPerWorkgroup < WORKGROUP_SIZE || device.limits.maxComputeWorkgroupSizeX < WORKGROUP_SIZE) {
    throw refusal(`request the device with a maxComputeInvocationsPerWorkgroup and maxComputeWorkgroupSizeX of ${WORKGROUP_SIZE}`);
  }
  const layout = createLayout(device);
  const reasons = [];
  for (const build of buildsToTry(device, options)) {
    try {
      return new CompiledScan(device, build, layout, await compile(device, layout, SHADERS[build]));
    } catch (error) {
      reasons.push(`the ${build} build does not compile: ${error}`);
    }
  }
  throw refusal(reasons.join("\n"));
}

/** @implements {Scan} */
class CompiledScan {
  #device;
  #layout;
  #pipelines;
  /** @type {GPUBuffer[]} Commands that are not yet submitted may use any of them, so none goes before destroy(). */
  #owned = [];
  #result;
  #state;
  #empty;

  /**
   * @param {GPUDevice} device
   * @param {Scan["build"]} build
   * @param {GPUBindGroupLayout} layout
   * @param {{ scan: GPUComputePipeline, tail: GPUComputePipeline }} pipelines
   */
  constructor(device, build, layout, pipelines) {
    this.build = build;
    this.maxCount = Math.min(Math.floor(device.limits.maxStorageBufferBindingSize / 4), 2 ** 31);
    this.#device = device;
    this.#layout = layout;
    this.#pipelines = pipelines;
    this.#result = this.#allocate("result", RESULT.bytes);
    this.#state = this.#allocate("state", 2 * STATUS_BYTES);
    this.#empty = [this.#allocate("empty input", 4), this.#allocate("empty output", 4)]; // A binding cannot be empty.
  }

  /** @type {Scan["record"]} */
  record(encoder, job) {
    this.#requireAlive();
    if (typeof encoder?.beginComputePass !== "function") throw refusal("record needs a GPUCommandEncoder, outside any pass");
    const { arrays, capacity, count, total, dispatch } = readJob(job, this.#device.limits, this.maxCount);
    const tiles = Math.ceil(Math.floor(capacity / 4) / (kind.tile / 4));

    // Every writeBuffer lands before the whole submission. So each scan has a buffer of its own, or the last count would win.
    const uniforms = this.#device.createBuffer({ label: "scan job", size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    this.#device.queue.writeBuffer(uniforms, 0, new Uint32Array([capacity, capacity, dispatch?.workgroupSize ?? 1]));
    if (count) encoder.copyBufferToBuffer(count.buffer, count.offset, uniforms, 0, 4);

    const pass = encoder.beginComputePass({ label: "scan", timestampWrites: job.timestampWrites });
    pass.setBindGroup(0, this.#bind(uniforms, arrays, capacity, tiles));
    if (tiles > 0) {
      pass.setPipeline(this.#pipelines.scan);
      pass.dispatchWorkgroups(Math.min(tiles, MOST_GROUPS), Math.ceil(tiles / MOST_GROUPS));
    }
    if (count || capacity === 0 || capacity % 4 !== 0) {
      pass.setPipeline(this.#pipelines.tail);
      pass.dispatchWorkgroups(1);
    }
    pass.end();

    if (total) encoder.copyBufferToBuffer(this.#result, RESULT.total, total.buffer, total.offset, 4);
    if (dispatch) encoder.copyBufferToBuffer(this.#result, RESULT.groups, dispatch.buffer, dispatch.offset, 12);
  }

  async readTotal() {
    this.#requireAlive();
    const readable = this.#device.createBuffer({ size: RESULT.bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    try {
      const encoder = this.#device.createCommandEncoder();
      encoder.copyBufferToBuffer(this.#result, 0, readable, 0, RESULT.bytes);
      this.#device.queue.submit([encoder.finish()]);
      await readable.mapAsync(GPUMapMode.READ);
      const result = readable.getMappedRange();
      if (new Uint32Array(result, RESULT.wasClamped)[0] !== 0) {
        throw refusal("the count in the buffer was more than the input or the output holds, so only that much was scanned");
      }
      return new Total(result, RESULT.total)[0];
    } finally {
      readable.destroy();
    }
  }

  destroy() {
    for (const buffer of this.#owned.splice(0)) buffer.destroy();
  }

  #requireAlive() {
    if (this.#owned.length === 0) throw refusal("this scan has been destroyed");
  }

  /** @param {string} name @param {number} size */
  #allocate(name, size) {
    const buffer = this.#device.createBuffer({ label: `scan ${name}`, size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    this.#owned.push(buffer);
    return buffer;
  }

  /** @param {GPUBuffer} uniforms @param {Range[]} arrays @param {number} capacity @param {number} tiles */
  #bind(uniforms, arrays, capacity, tiles) {
    const stateBytes = STATUS_BYTES * (1 + tiles);
    if (this.#state.size < stateBytes) this.#state = this.#allocate("state", Math.max(stateBytes, 2 * this.#state.size));
    return this.#device.createBindGroup({
      layout: this.#layout,
      entries: [
        { binding: 0, resource: { buffer: uniforms } },
        ...arrays.map(({ buffer, offset }, i) => ({
          binding: 1 + i,
          resource: capacity > 0 ? { buffer, offset, size: 4 * capacity } : { buffer: this.#empty[i] },
        })),
        { binding: 3, resource: { buffer: this.#state } },
        { binding: 4, resource: { buffer: this.#result } },
      ],
    });
  }
}

/** @param {GPUDevice} device @param {ScanOptions} options @returns {Scan["build"][]} */
function buildsToTry(device, { build }) {
  const hasSubgroups = device.features.has("subgroups");
  if (build === undefined) return hasSubgroups ? ["subgroups", "core"] : ["core"];
  if (build !== "subgroups" && build !== "core") throw refusal(`build must be "subgroups" or "core", and is ${build}`);
  if (build === "subgroups" && !hasSubgroups) throw refusal('that build needs a device with requiredFeatures: ["subgroups"]');
  return [build];
}

/** @param {GPUDevice} device */
function createLayout(device) {
  /** @type {GPUBufferBindingType[]} */
  const types = ["uniform", "read-only-storage", "storage", "storage", "storage"];
  const entries = types.map((type, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } }));
  return device.createBindGroupLayout({ entries: entries.filter(({ binding }) => HAS_OUTPUT || binding !== 2) });
}

/** @param {GPUDevice} device @param {GPUBindGroupLayout} bindings @param {string} code */
async function compile(device, bindings, code) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ label: "scan", code });
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const layout = device.createPipelineLayout({ bindGroupLayouts: [bindings] });
  // NVIDIA's GPUs start workgroups in order, so tickets only cost time there. The result does not depend on this.
  /** @type {Record<string, number>} */
  const constants = device.adapterInfo?.vendor === "nvidia" ? { TICKET: 0 } : {};
  const [scan, tail] = await Promise.all([
    device.createComputePipelineAsync({ layout, compute: { module, entryPoint: "scan", constants } }),
    device.createComputePipelineAsync({ layout, compute: { module, entryPoint: "tail" } }),
  ]);
  return { scan, tail };
}

// WebGPU reports a mistake later, and drops the whole submission. These checks throw at the call instead.

/** @typedef {{ buffer: GPUBuffer, offset: number, size: number }} Range */

/**
 * `capacity` is the count if that is a number, and otherwise the most that the count in the buffer may be.
 * @param {ScanJob} job @param {GPUSupportedLimits} limits @param {number} maxCount
 */
function readJob(job, limits, maxCount) {
  requireKnownKeys(job, ["input", ...(HAS_OUTPUT ? ["output"] : []), "count", "total", "dispatch", "timestampWrites"]);
  const arrays = [readRange("input", job.input, "STORAGE", limits.minStorageBufferOffsetAlignment, 0)];
  if (HAS_OUTPUT) arrays.push(readRange("output", job.output, "STORAGE", limits.minStorageBufferOffsetAlignment, 0));
  if (arrays[0].buffer === arrays[1]?.buffer) throw refusal("input and output must be different buffers");

  const count = typeof job.count === "object" ? readRange("count", job.count, "COPY_SRC", 4, 4) : undefined;
  const room = Math.floor(Math.min(...arrays.map(({ size }) => size)) / 4);
  const capacity = count ? room : requireWhole("count", job.count, 0);
  if (capacity > room) {
    throw refusal(`count is ${capacity}, but the ${arrays[0].size < 4 * capacity ? "input" : "output"} holds ${room} elements`);
  }
  if (capacity > maxCount) {
    throw refusal(`${capacity} elements are over this device's ${maxCount}; request it with a larger maxStorageBufferBindingSize` +
      (count ? ", or give the input a size" : ""));
  }
  const total = job.total === undefined ? undefined : readRange("total", job.total, "COPY_DST", 4, 4);
  return { arrays, capacity, count, total, dispatch: job.dispatch === undefined ? undefined : readDispatch(job.dispatch) };
}

/** @param {NonNullable<ScanJob["dispatch"]>} dispatch */
function readDispatch(dispatch) {
  if (Total !== Uint32Array) throw refusal(`dispatch needs a total that is a u32, and this scan's is an ${kind.type}`);
  const range = readRange("dispatch", dispatch, "COPY_DST", 4, 12);
  return { ...range, workgroupSize: requireWhole("dispatch.workgroupSize", dispatch.workgroupSize, 1) };
}

/**
 * @param {string} name @param {Elements | Word | undefined} given @param {"STORAGE" | "COPY_SRC" | "COPY_DST"} usage
 * @param {number} alignment @param {number} leastBytes @returns {Range}
 */
function readRange(name, given, usage, alignment, leastBytes) {
  /** @type {Partial<Range>} */
  const { buffer, offset = 0, size } = given instanceof GPUBuffer ? { buffer: given } : given ?? {};
  if (!(buffer instanceof GPUBuffer)) throw refusal(`${name} must be a GPUBuffer, or { buffer, offset }`);
  if (given && given !== buffer) requireKnownKeys(given, ["buffer", "offset", name === "dispatch" ? "workgroupSize" : "size"]);
  if (!(buffer.usage & GPUBufferUsage[usage])) throw refusal(`the buffer for ${name} needs GPUBufferUsage.${usage}`);
  if (!Number.isInteger(offset) || offset < 0 || offset % alignment !== 0) {
    throw refusal(`${name}.offset must be a multiple of ${alignment} bytes, and is ${offset}`);
  }
  const bytes = Math.max(size === undefined ? 0 : requireWhole(`${name}.size`, size, 0), leastBytes);
  if (offset + bytes > buffer.size) throw refusal(`${name} reaches to byte ${offset + bytes} of a buffer of ${buffer.size}`);
  return { buffer, offset, size: size ?? buffer.size - offset };
}

/** @param {string} name @param {unknown} value @param {number} least */
function requireWhole(name, value, least) {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value < 2 ** 32) return value;
  throw refusal(`${name} must be a whole number from ${least} to 2^32 - 1, and is ${typeof value === "string" ? "text" : value}`);
}

/** @param {object} given @param {string[]} known */
function requireKnownKeys(given, known) {
  const unknown = Object.keys(given ?? {}).find((key) => !known.includes(key));
  if (unknown !== undefined || !given) throw refusal(`expected { ${known.join(", ")} }, and got ${unknown ? `"${unknown}"` : given}`);
}

/** @param {string} reason */
function refusal(reason) {
  return new Error(`scan: ${reason}`);
}
