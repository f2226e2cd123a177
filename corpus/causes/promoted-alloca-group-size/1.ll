;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> launch @k13
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 16 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
;>   argument 2 = i32 0
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k13(ptr addrspace(1) %a0, i32 %v1, i32 %v33) {
entry:
  %v13 = alloca [64 x i16], align 64, addrspace(5)
  %v51 = alloca [16 x i8], align 32, addrspace(5)
  %at = getelementptr i8, ptr addrspace(5) %v13, i32 %v33
  store i32 %v1, ptr addrspace(5) %at, align 4
  store i32 %v1, ptr addrspace(5) %v51, align 4
  store i32 -258871374, ptr addrspace(1) %a0, align 4
  ret void
}
