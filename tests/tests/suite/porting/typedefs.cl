// Unless a kernel has a body, a launch with any argument that passes the checks is sound.
typedef float Quad[4];
typedef struct { int x, y; } Point;
typedef Point Segment[2];
typedef void Anything;
typedef struct Hidden Hidden;
typedef struct { global float* data; uint len; } Span;
typedef struct { float maxRadius; int length; } Limits;
typedef struct { int x; float2 y; } Nested;
enum Kind { SOLID, LIQUID };
typedef struct { enum Kind kind; bool is_hot; char name[3]; } Matter;

kernel void quads(global Quad* q) {}
kernel void rows(global const uchar (*const p)[6]) {}
kernel void segments(global Segment* s) {}
kernel void anything(global Anything* a) {}
kernel void hidden(global Hidden* h) {}
kernel void spans(global Span* s) {}
kernel void limits(global Limits* l) {}
kernel void points(global Point* p) {}
kernel void nested(global Nested* n) {}
kernel void matter(global Matter* m) {}
kernel void floats(global float* f) {}
kernel void chars(global char* c) {}
kernel void wide(global float16* w) {}

kernel void scale(global float4* rows, float4 by) {
    rows[get_global_id(0)] *= by;
}

kernel void ramp(global uint* out, Point from, local Point* scratch, global const Point* step) {
    *scratch = from;
    *out = scratch->x + scratch->y * step->y;
}

#define x 3
#define Point float
