;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2944 fill random
;>   object o6 at 0x20000000000 size 4608 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o6, i32 2560, i32 0x31027000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k03(ptr addrspace(1) %a0, ptr addrspace(8) %a113) {
entry:
  %v114 = addrspacecast ptr addrspace(8) %a113 to ptr addrspace(7)
  %v124 = load [2 x i40], ptr addrspace(7) %v114, align 8
  store [2 x i40] %v124, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
