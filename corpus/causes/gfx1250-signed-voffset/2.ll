;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k10
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 384 fill random
;>   object o1 at 0x20000000000 size 0x1fffff7fe fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 -10
;>   argument 2 = i64 &o1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, i32 %v2, ptr addrspace(1) %v5) {
entry:
  %v11 = zext i32 %v2 to i64
  %v12 = getelementptr i8, ptr addrspace(1) %v5, i64 %v11
  %v131 = load i32, ptr addrspace(1) %v12, align 1
  store i32 %v131, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
