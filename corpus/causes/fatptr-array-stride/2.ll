;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel sdag
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 3200 fill random
;>   object o2 at 0x30000000000 size 2656 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2, i32 96, i32 0x30027000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k06(ptr addrspace(1) %a0, ptr addrspace(8) %a29) {
entry:
  %v55 = addrspacecast ptr addrspace(8) %a29 to ptr addrspace(7)
  %v60 = load [2 x <5 x i8>], ptr addrspace(7) %v55, align 4
  store [2 x <5 x i8>] %v60, ptr addrspace(1) %a0, align 16
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
