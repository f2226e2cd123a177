;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel sdag
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a38 at 0x8000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 &a38
target triple = "amdgcn-amd-amdhsa"

define internal void @k03.f37(ptr addrspace(6) %a38, ptr addrspace(1) %v46) {
entry:
  %v441 = load i32, ptr addrspace(6) %a38, align 2
  store i32 %v441, ptr addrspace(1) %v46, align 4
  ret void
}

define amdgpu_kernel void @k03(ptr addrspace(1) %a0, ptr addrspace(6) %a38) {
entry:
  call void @k03.f37(ptr addrspace(6) %a38, ptr addrspace(1) %a0)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
