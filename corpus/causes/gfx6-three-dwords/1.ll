;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
;> launch @k22
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o4 at 0x50000000000 size 0xed770 fill random
;>   argument 0 = i64 &o4, i32 0, i32 0x27000
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k22(ptr addrspace(8) %a165) {
entry:
  %v166 = addrspacecast ptr addrspace(8) %a165 to ptr addrspace(7)
  %v173 = load volatile <6 x i16>, ptr addrspace(7) %v166, align 16
  ret void
}
