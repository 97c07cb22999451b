//! Sharing with OpenGL.

use super::*;

functions! {
    /// The functions of `cl_khr_gl_sharing` and `cl_khr_gl_event`.
    ///
    /// Some drivers offer these only through the library's exports, which stand in where the platform
    /// gives no address. So check that the device lists the extension before calling one.
    GlSharingApi;

    /// Finds the devices that can share with an OpenGL context.
    V1_0 fn clGetGLContextInfoKHR(properties: *const cl_context_properties, name: cl_gl_context_info, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Shares a buffer object.
    V1_0 fn clCreateFromGLBuffer(context: cl_context, flags: cl_mem_flags, bufobj: cl_GLuint,
        errcode_ret: *mut cl_int) -> cl_mem;
    /// Shares a texture, from OpenCL 1.2.
    V1_2 fn clCreateFromGLTexture(context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
        texture: cl_GLuint, errcode_ret: *mut cl_int) -> cl_mem;
    /// Shares a 2-D texture, before OpenCL 1.2.
    V1_0 fn clCreateFromGLTexture2D(context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
        texture: cl_GLuint, errcode_ret: *mut cl_int) -> cl_mem;
    /// Shares a 3-D texture, before OpenCL 1.2.
    V1_0 fn clCreateFromGLTexture3D(context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
        texture: cl_GLuint, errcode_ret: *mut cl_int) -> cl_mem;
    /// Shares a renderbuffer.
    V1_0 fn clCreateFromGLRenderbuffer(context: cl_context, flags: cl_mem_flags, renderbuffer: cl_GLuint,
        errcode_ret: *mut cl_int) -> cl_mem;
    /// Names the OpenGL object behind a memory object.
    V1_0 fn clGetGLObjectInfo(memobj: cl_mem, gl_object_type: *mut cl_gl_object_type,
        gl_object_name: *mut cl_GLuint) -> cl_int;
    /// Queries a shared texture.
    V1_0 fn clGetGLTextureInfo(memobj: cl_mem, name: cl_gl_texture_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Takes shared objects over from OpenGL.
    V1_0 fn clEnqueueAcquireGLObjects(queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Hands shared objects back to OpenGL.
    V1_0 fn clEnqueueReleaseGLObjects(queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Makes an event of an OpenGL fence.
    V1_0 fn clCreateEventFromGLsyncKHR(context: cl_context, sync: cl_GLsync, errcode_ret: *mut cl_int) -> cl_event;
}
