// Shows its input. corpus.py compares other pictures with this one.
[[stitchable]] half4 identity(float2 position, half4 color) {
    return color;
}
