// Turns GLSL for OpenGL and OpenGL ES into GLSL for Vulkan.
#pragma once

#include "shader/rewriter.h"

namespace scanbench {

// Of preprocessed code. Loose uniforms go into blocks, and atomic counters become buffers. OpenGL numbers each kind of
// binding separately, so each kind gets a descriptor set. Says whether the code needed any of this.
bool convert_from_opengl(Rewriter& code);

}  // namespace scanbench
