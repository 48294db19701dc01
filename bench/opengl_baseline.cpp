#include "opengl_baseline.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <algorithm>

#include "core/source_file.h"
#include "render/uniform_values.h"

namespace kiln {
namespace {

void makeContext() {
    const auto queryDevices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    if (!queryDevices || !queryDevices(1, &device, &count) || count == 0) fail("EGL has no device");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) fail("EGL has no OpenGL");
    const std::array<EGLint, 5> version = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) fail("EGL has no OpenGL 4.5");
}

void attach(GLuint program, GLenum stage, std::string_view text) {
    const GLuint shader = glCreateShader(stage);
    const char* characters = text.data();
    const auto length = static_cast<GLint>(text.size());
    glShaderSource(shader, 1, &characters, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

}  // namespace

OpenGlBaseline::OpenGlBaseline(const Program& program, Size size) : program_(program), picture_(size, false) {
    if (program.passes.size() > 1 || !program.passes[0].textures.empty())
        fail("the baseline takes one pass with no textures");
    makeContext();
    shader_ = glCreateProgram();
    attach(shader_, GL_VERTEX_SHADER, readSource("bench/triangle.vert").text);
    attach(shader_, GL_FRAGMENT_SHADER, program.passes[0].glsl.text());
    glLinkProgram(shader_);
    GLint isLinked = 0;
    glGetProgramiv(shader_, GL_LINK_STATUS, &isLinked);
    std::array<char, 2048> log = {};
    glGetProgramInfoLog(shader_, log.size(), nullptr, log.data());
    if (!isLinked) fail("OpenGL refuses the shader: {}", log.data());
    glUseProgram(shader_);

    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    glBindVertexArray(name);
    glCreateFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glCreateRenderbuffers(1, &name);
    glNamedRenderbufferStorage(name, GL_RGBA8, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glViewport(0, 0, size.width, size.height);
}

std::string OpenGlBaseline::renderer() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

const Picture& OpenGlBaseline::draw(const Moment& moment) {
    const Pass& pass = program_.passes[0];
    const Extent pixels = {moment.size.width, moment.size.height, 1};
    const std::vector<Binding> bindings =
        bindPass(pass, {program_, moment, {program_, {}, Math::Strict}, ResourceStore(Math::Strict), pixels});
    const auto block = std::ranges::find_if(
        bindings, [](const Binding& one) { return std::holds_alternative<UniformBytes>(one.resource); });
    for (const Uniform& uniform : pass.uniforms) {
        const std::byte* bytes = &std::get<UniformBytes>(block->resource)[uniform.offset];
        const GLint place = glGetUniformLocation(shader_, uniform.name.c_str());
        const size_t row = uniform.type.rows - 1;
        if (uniform.type.scalar == Scalar::Float) {
            std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}.at(row)(
                place, 1, reinterpret_cast<const GLfloat*>(bytes));
        } else {
            std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}.at(row)(
                place, 1, reinterpret_cast<const GLint*>(bytes));
        }
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, moment.size.width, moment.size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture_.texels.data());
    return picture_;
}

}  // namespace kiln
