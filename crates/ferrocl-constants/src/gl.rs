//! Sharing with OpenGL.

codes! {
    /// The OpenGL object behind a shared memory object.
    #[doc(alias = "cl_gl_object_type")]
    GlObjectType: u32, prefix "CL_GL_OBJECT_", else Unknown;

    Buffer = 0x2000, "CL_GL_OBJECT_BUFFER", "A buffer object.";
    Texture2d = 0x2001, "CL_GL_OBJECT_TEXTURE2D", "A 2-D texture.";
    Texture3d = 0x2002, "CL_GL_OBJECT_TEXTURE3D", "A 3-D texture.";
    Renderbuffer = 0x2003, "CL_GL_OBJECT_RENDERBUFFER", "A renderbuffer.";
    Texture2dArray = 0x200E, "CL_GL_OBJECT_TEXTURE2D_ARRAY", "An array of 2-D textures.";
    Texture1d = 0x200F, "CL_GL_OBJECT_TEXTURE1D", "A 1-D texture.";
    Texture1dArray = 0x2010, "CL_GL_OBJECT_TEXTURE1D_ARRAY", "An array of 1-D textures.";
    TextureBuffer = 0x2011, "CL_GL_OBJECT_TEXTURE_BUFFER", "A buffer texture.";
}

codes! {
    /// The queries of a shared texture.
    #[doc(alias = "cl_gl_texture_info")]
    GlTextureInfo: u32, prefix "CL_GL_";

    TextureTarget = 0x2004, "CL_GL_TEXTURE_TARGET", "The target that it was shared as.";
    MipmapLevel = 0x2005, "CL_GL_MIPMAP_LEVEL", "The level that is shared.";
}

codes! {
    /// The queries of an OpenGL context.
    #[doc(alias = "cl_gl_context_info")]
    GlContextInfo: u32, prefix "CL_";

    CurrentDeviceForGlContextKhr = 0x2006, "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR", "The device that it runs on now.";
    DevicesForGlContextKhr = 0x2007, "CL_DEVICES_FOR_GL_CONTEXT_KHR", "The devices that can share with it.";
}
