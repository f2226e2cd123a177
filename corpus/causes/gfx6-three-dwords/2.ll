;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o20 at 0x150000000000 size 11424 fill random
;>   argument 0 = i64 &o20, i32 0, i32 0x27000
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k06(ptr addrspace(8) %a375) {
entry:
  %v376 = addrspacecast ptr addrspace(8) %a375 to ptr addrspace(7)
  store { i8, <6 x i16> } { i8 108, <6 x i16> <i16 22573, i16 3245, i16 -23091, i16 -14844, i16 6585, i16 29047> }, ptr addrspace(7) %v376, align 16
  ret void
}
