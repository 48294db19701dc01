struct Uniforms {
    var resolution: SIMD2<Float>  // in pixels
    var time: Float               // in seconds
    var timeDelta: Float
    var mouse: SIMD2<Float>       // in pixels from the bottom left
    var frame: UInt32
    var pad: UInt32 = 0
}

// Once.
let shaders = try device.makeLibrary(source: standaloneSource, options: nil)
let recipe = MTLRenderPipelineDescriptor()
recipe.vertexFunction = shaders.makeFunction(name: "rk_vertex")
recipe.fragmentFunction = shaders.makeFunction(name: "rk_fragment")
recipe.colorAttachments[0].pixelFormat = .bgra8Unorm
let state = try device.makeRenderPipelineState(descriptor: recipe)

// For each frame. The numbers are the defaults, laid out as Params is.
let params: [Float] = [DEFAULTS]
var uniforms = Uniforms(resolution: size, time: time, timeDelta: delta, mouse: mouse, frame: frame)
encoder.setRenderPipelineState(state)
encoder.setFragmentBytes(&uniforms, length: MemoryLayout<Uniforms>.stride, index: 0)
encoder.setFragmentBytes(params, length: params.count * MemoryLayout<Float>.stride, index: 1)
encoder.drawPrimitives(type: .triangle, vertexStart: 0, vertexCount: 3)
