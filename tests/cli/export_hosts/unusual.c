/* Uses an export in the ways that its example does not, on devices that lavapipe is made to play. It prints a line for
 * each trial. The export's example.c gives the Vulkan set-up and the CPU's scan. */
#define main example_main
#include "example.c"
#undef main

static Gpu gpu;
static void (*pretend)(VkPhysicalDeviceProperties2*, VkPhysicalDeviceSubgroupProperties*,
                       VkPhysicalDeviceSubgroupSizeControlPropertiesEXT*);
static uint32_t pinned_size;
static int lacks_device_scope;

static void* find_in_chain(void* head, VkStructureType type) {
  VkBaseOutStructure* link = head;
  while (link != NULL && link->sType != type) link = link->pNext;
  return link;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* all) {
  vkGetPhysicalDeviceProperties2(physical, all);
  if (pretend == NULL) return;
  pretend(all, find_in_chain(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES),
          find_in_chain(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT));
}

/* Notes the size that is required, and keeps the request from lavapipe, which has only one. */
static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                                       const VkComputePipelineCreateInfo* infos,
                                                       const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  VkComputePipelineCreateInfo info = infos[0];
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT* size = info.stage.pNext;
  if (size != NULL) pinned_size = size->requiredSubgroupSize;
  info.stage.pNext = NULL;
  return vkCreateComputePipelines(device, cache, count, &info, allocator, pipelines);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice device, const char* name) {
  if (strcmp(name, "vkCreateComputePipelines") == 0) return (PFN_vkVoidFunction)create_pipelines;
  return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* all) {
  vkGetPhysicalDeviceFeatures2(physical, all);
  VkPhysicalDeviceVulkanMemoryModelFeatures* model =
      find_in_chain(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
  model->vulkanMemoryModelDeviceScope &= !lacks_device_scope;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_function(VkInstance instance, const char* name) {
  if (strcmp(name, "vkGetPhysicalDeviceFeatures2") == 0) return (PFN_vkVoidFunction)get_features;
  if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0) return (PFN_vkVoidFunction)get_properties;
  if (strcmp(name, "vkGetDeviceProcAddr") == 0) return (PFN_vkVoidFunction)get_device_function;
  return vkGetInstanceProcAddr(instance, name);
}

#define DEVICE(name, changes)                                                                       \
  static void name(VkPhysicalDeviceProperties2* all, VkPhysicalDeviceSubgroupProperties* subgroups, \
                   VkPhysicalDeviceSubgroupSizeControlPropertiesEXT* sizes) {                       \
    (void)all, (void)subgroups, (void)sizes, changes;                                               \
  }
DEVICE(small_grid, (all->properties.limits.maxComputeWorkGroupCount[0] = 7))
DEVICE(small_workgroups, (all->properties.limits.maxComputeWorkGroupInvocations = 4))
DEVICE(no_shuffles, (subgroups->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT))
DEVICE(one_lane, (subgroups->subgroupSize = sizes->minSubgroupSize = sizes->maxSubgroupSize = 1))
DEVICE(lying, (subgroups->subgroupSize = sizes->minSubgroupSize = sizes->maxSubgroupSize = 4))
DEVICE(several_sizes, (sizes->minSubgroupSize = 4, sizes->maxComputeWorkgroupSubgroups = 64))
DEVICE(only_when_pinned, (subgroups->subgroupSize = sizes->minSubgroupSize = 4, sizes->maxComputeWorkgroupSubgroups = 32))
DEVICE(cannot_pin, (sizes->minSubgroupSize = 4, sizes->requiredSubgroupSizeStages = 0))
#define RANGE(least, usual) \
  (strcpy(all->properties.deviceName, "GPU"), sizes->minSubgroupSize = least, \
   subgroups->subgroupSize = sizes->maxSubgroupSize = usual, sizes->maxComputeWorkgroupSubgroups = 64)
DEVICE(intel, RANGE(8, 32))
DEVICE(intel_xe2, RANGE(16, 32))
DEVICE(amd, RANGE(32, 64))
DEVICE(apple, strcpy(all->properties.deviceName, "Apple M2"))
DEVICE(mali, (all->properties.vendorID = 0x13B5))

static Buffer data, scratch;
static Frame* frame;
static uint32_t* status;
static scan_pipelines scan;
static scan_buffers usual;

static void say(const char* trial, scan_error error) { printf("%s: %s\n", trial, error != NULL ? error : "accepted"); }

static scan_error create(uint32_t features) {
  const scan_create_info info = {get_function, gpu.instance, gpu.physical, gpu.device, features, VK_NULL_HANDLE, NULL};
  scan_destroy(&scan);
  pinned_size = 0;
  return scan_create(&info, &scan);
}

static void finish(VkCommandBuffer commands) {
  barrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  CHECK(vkEndCommandBuffer(commands));
  run(&gpu, commands);
}

/* The scratch starts as garbage. Another scan of the same binding comes just before, in the same commands. */
static void scan_and_say(const char* trial, uint32_t capacity, uint32_t count) {
  scan_binding binding;
  scan_buffers buffers = usual;
  buffers.capacity = capacity;
  require(scan_bind(&scan, &buffers, &binding));
  printf("%s:", trial);
  for (int indirect = count > capacity; indirect < 2; ++indirect) {
    memset(status, 0xC3, scan_scratch_bytes(&scan, capacity));
    fill_frame(frame, count < capacity ? count : capacity);
    frame->count = count;
    const VkCommandBuffer commands = begin(&gpu);
    scan_record_clear(&binding, commands);
    require(scan_record(&binding, commands, (count < capacity ? count : capacity) / 3));
    require(indirect ? scan_record_indirect(&binding, commands) : scan_record(&binding, commands, count));
    finish(commands);
    if (count > capacity) frame->count = capacity;
    printf(" %s, status %u;", frame_is_right(frame) ? "right" : "wrong", *status);
  }
  printf(" pinned %u\n", pinned_size);
  scan_unbind(&binding);
}

#define BIND_WITH(change)                               \
  do {                                                  \
    scan_buffers buffers = usual;                       \
    change;                                             \
    say(#change, scan_bind(&scan, &buffers, &binding)); \
    scan_unbind(&binding);                              \
  } while (0)

static void misuse(void) {
  scan_binding binding;
  BIND_WITH(buffers.input.offset = 4);
  BIND_WITH(buffers.count.offset += 1);
  BIND_WITH(buffers.output = buffers.input);
  BIND_WITH(buffers.scratch = buffers.output);
  BIND_WITH(buffers.scratch.buffer = VK_NULL_HANDLE);
  BIND_WITH(buffers.capacity = 0);
  BIND_WITH(buffers.capacity *= 3);

  const VkCommandBuffer commands = begin(&gpu);
  say("unbound", scan_record(&binding, commands, 1));
  scan_buffers buffers = usual;
  buffers.count.buffer = buffers.total.buffer = VK_NULL_HANDLE;
  require(scan_bind(&scan, &buffers, &binding));
  say("not cleared", scan_record(&binding, commands, 1));
  scan_record_clear(&binding, commands);
  say("too many", scan_record(&binding, commands, CAPACITY + 1));
  say("no count", scan_record_indirect(&binding, commands));
  say("no total", scan_record(&binding, commands, 5000));
  finish(commands);
  scan_unbind(&binding);
}

static void* map(Buffer buffer) {
  void* mapped;
  CHECK(vkMapMemory(gpu.device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  return mapped;
}

#define CREATE_ON(device, features) (pretend = device, create(features))

/* lavapipe cannot run these, so they only create the pipelines. */
static int say_choices(void) {
#define CHOOSE_ON(device)                                     \
  do {                                                        \
    const scan_error error = CREATE_ON(device, gpu.features); \
    if (error != NULL) say(#device, error);                   \
    if (error == NULL) printf(#device ": pinned %u\n", pinned_size); \
  } while (0)
  CHOOSE_ON(intel);
  CHOOSE_ON(intel_xe2);
  CHOOSE_ON(amd);
  CHOOSE_ON(apple);
  CHOOSE_ON(mali);
  say("no device scope", CREATE_ON(NULL, SCAN_VULKAN_MEMORY_MODEL_WITHOUT_DEVICE_SCOPE));
  lacks_device_scope = 1;
  say("a device without it", CREATE_ON(NULL, SCAN_VULKAN_MEMORY_MODEL));
  return 0;
}

/* With an argument, it only says which build other vendors' devices get. */
int main(int argc, char** argv) {
  (void)argv;
  choose_device(&gpu, 0);
  create_device(&gpu);
  if (argc > 1) return say_choices();
  const VkMemoryPropertyFlags on_host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  data = create_buffer(&gpu, sizeof(Frame), SCAN_BUFFER_USAGE, on_host);
  scratch = create_buffer(&gpu, sizeof(Frame), SCAN_SCRATCH_USAGE, on_host);
  frame = map(data);
  status = map(scratch);
  usual = (scan_buffers){CAPACITY,
                         {data.handle, offsetof(Frame, input)},
                         {data.handle, offsetof(Frame, output)},
                         {scratch.handle, 0},
                         {data.handle, offsetof(Frame, total)},
                         {data.handle, offsetof(Frame, count)}};

  require(create(gpu.features));
  misuse();
  scan_and_say("above the capacity", 70001, UINT32_MAX);
  scan_and_say("a capacity of 1", 1, 1);

  require(create(0));
  scan_and_say("no features", CAPACITY, 70001);

  require(CREATE_ON(small_grid, gpu.features));
  scan_and_say("small grid", 90000, 70001);
  require(CREATE_ON(several_sizes, gpu.features));
  scan_and_say("several sizes", CAPACITY, 70001);
  require(CREATE_ON(only_when_pinned, gpu.features));
  scan_and_say("only when pinned", CAPACITY, 70001);
  require(CREATE_ON(cannot_pin, gpu.features));
  scan_and_say("cannot pin", CAPACITY, 70001);
  require(CREATE_ON(lying, gpu.features));
  scan_and_say("lying", CAPACITY, 500);
  say("several sizes and no control", CREATE_ON(several_sizes, 0));
  say("small workgroups", CREATE_ON(small_workgroups, gpu.features));
  say("no shuffles", CREATE_ON(no_shuffles, gpu.features));
  say("one lane", CREATE_ON(one_lane, gpu.features));
  return 0;
}
