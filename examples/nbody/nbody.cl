// `Body` is declared by the host, from the Rust struct.
kernel void advance(global const Body* before, global Body* after, float dt) {
    Body body = before[get_global_id(0)];
    for (size_t i = 0; i < get_global_size(0); i++) {
        float3 towards = before[i].position - body.position;
        float nearness = rsqrt(dot(towards, towards) + SOFTENING);
        body.velocity += dt * before[i].mass * nearness * nearness * nearness * towards;
    }
    body.position += dt * body.velocity;
    after[get_global_id(0)] = body;
}
