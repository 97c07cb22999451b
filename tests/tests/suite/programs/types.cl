// The kernels do nothing, so a launch with any argument that passes the checks is sound.
typedef short real;
typedef float4 colour;
typedef struct { int x, y; } Point;

kernel void reals(global const real* x, real a, global colour* c) {}
kernel void points(global Point* p) {}
kernel void untyped(global void* bytes, global float (*rows)[4]) {}

typedef struct { float m; float3 p; uint id; } Body;
typedef struct { float m; float p[3]; uint id; } Flat;
typedef struct { uint id; float3 p; float m; } Swapped;
typedef struct { float m; float3 p; int id; } Signed;
typedef struct { float mass; float3 p; uint id; } Renamed;
typedef struct { float m; float3 p; uint id; uint extra; } Longer;

kernel void bodies(global Body* b) {}
kernel void flat(global Flat* b) {}
kernel void swapped(global Swapped* b) {}
kernel void signed_id(global Signed* b) {}
kernel void renamed(global Renamed* b) {}
kernel void longer(global Longer* b) {}
