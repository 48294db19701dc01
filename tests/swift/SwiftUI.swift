// The part of SwiftUI that Kiln's Swift uses, with the signatures of Apple's documentation and no behaviour.
@_exported import Foundation

@MainActor @preconcurrency public protocol View {
    associatedtype Body: View
    @ViewBuilder var body: Body { get }
}

extension Never: View {
    public var body: Never { fatalError() }
}

public protocol PrimitiveView: View where Body == Never {}
extension PrimitiveView {
    public var body: Never { fatalError() }
}

public struct AnyView: PrimitiveView {}

@resultBuilder public struct ViewBuilder {
    public static func buildBlock<Content: View>(_ content: Content) -> Content { content }
}

public struct ModifierContent<Modifier>: PrimitiveView {}

@MainActor @preconcurrency public protocol ViewModifier {
    associatedtype Body: View
    typealias Content = ModifierContent<Self>
    @ViewBuilder func body(content: Content) -> Body
}

@propertyWrapper public struct State<Value> {
    public init(wrappedValue: Value) {}
    public var wrappedValue: Value {
        get { fatalError() }
        nonmutating set {}
    }
}

public struct EnvironmentValues {
    public var displayScale: CGFloat
}

@propertyWrapper public struct Environment<Value> {
    public init(_ keyPath: KeyPath<EnvironmentValues, Value>) {}
    public var wrappedValue: Value { fatalError() }
}

public protocol ShapeStyle: Sendable {}

public struct Color: ShapeStyle {
    public init(red: Double, green: Double, blue: Double, opacity: Double = 1) {}
    public static var orange: Color { fatalError() }
    public static var indigo: Color { fatalError() }
}

public struct Rectangle: PrimitiveView {
    public init() {}
}

public struct Image: PrimitiveView {
    public init(systemName: String) {}
    public func resizable() -> Image { self }
}

public struct GeometryProxy {
    public var size: CGSize
}

public protocol TimelineSchedule {}
public struct AnimationTimelineSchedule: TimelineSchedule {}
extension TimelineSchedule where Self == AnimationTimelineSchedule {
    public static var animation: AnimationTimelineSchedule { fatalError() }
}

public struct TimelineViewDefaultContext {
    public let date: Date
}

public struct TimelineView<Schedule: TimelineSchedule, Content: View>: PrimitiveView {
    public init(_ schedule: Schedule, @ViewBuilder content: @escaping (TimelineViewDefaultContext) -> Content) {}
}

public struct ShaderLibrary: Sendable {
    public static let `default` = ShaderLibrary()
}

public struct ShaderFunction: Sendable {
    public init(library: ShaderLibrary, name: String) {}
}

public struct Shader: ShapeStyle {
    public init(function: ShaderFunction, arguments: [Argument]) {}

    public struct Argument: Sendable {
        public static var boundingRect: Argument { fatalError() }
        public static func float<T: BinaryFloatingPoint>(_ x: T) -> Argument { fatalError() }
        public static func float2<T: BinaryFloatingPoint>(_ x: T, _ y: T) -> Argument { fatalError() }
        public static func float2(_ point: CGPoint) -> Argument { fatalError() }
        public static func float2(_ size: CGSize) -> Argument { fatalError() }
        public static func float3<T: BinaryFloatingPoint>(_ x: T, _ y: T, _ z: T) -> Argument { fatalError() }
        public static func float4<T: BinaryFloatingPoint>(_ x: T, _ y: T, _ z: T, _ w: T) -> Argument { fatalError() }
        public static func floatArray(_ array: [Float]) -> Argument { fatalError() }
        public static func color(_ color: Color) -> Argument { fatalError() }
        public static func colorArray(_ array: [Color]) -> Argument { fatalError() }
        public static func image(_ image: Image) -> Argument { fatalError() }
        public static func data(_ data: Data) -> Argument { fatalError() }
    }
}

extension View {
    public func modifier<Modifier: ViewModifier>(_ modifier: Modifier) -> some View { self }
    public func foregroundStyle<Style: ShapeStyle>(_ style: Style) -> some View { self }
    public func background<Style: ShapeStyle>(_ style: Style) -> some View { self }
    public func scaledToFit() -> some View { self }
    public func clipped(antialiased: Bool = false) -> some View { self }
    public func colorEffect(_ shader: Shader, isEnabled: Bool = true) -> some View { self }
    public func layerEffect(_ shader: Shader, maxSampleOffset: CGSize, isEnabled: Bool = true) -> some View { self }
    public func distortionEffect(_ shader: Shader, maxSampleOffset: CGSize, isEnabled: Bool = true) -> some View { self }
    public func onGeometryChange<T: Equatable & Sendable>(
        for type: T.Type, of transform: @escaping @Sendable (GeometryProxy) -> T, action: @escaping (T) -> Void
    ) -> some View { self }
}

// A macro needs a plug-in, so `check` turns each #Preview into a call of this.
public func preview(_ name: String, @ViewBuilder body: @escaping @MainActor () -> some View) -> Int { 0 }
