;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> launch @k20
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 7680 fill random
;>   object o3 at 0x20000000000 size 0x10216 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o3+1
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k20(ptr addrspace(1) %a0, ptr addrspace(4) %a31) {
entry:
  %v32 = load volatile <3 x i64>, ptr addrspace(4) %a31, align 1
  store <3 x i64> %v32, ptr addrspace(1) %a0, align 4
  ret void
}
