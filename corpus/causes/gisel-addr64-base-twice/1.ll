;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
;> launch @k04
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o17 at 0x120000000000 size 0x11c324f8 fill random
;>   argument 0 = i64 &o17
;>   argument 1 = i64 0
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k04(ptr addrspace(1) %a348, i64 %v350) local_unnamed_addr {
entry:
  %0 = getelementptr i8, ptr addrspace(1) %a348, i64 %v350
  %v3601 = load volatile i32, ptr addrspace(1) %0, align 2
  ret void
}
