;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k02
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a2 at 0x7fffffffff size 8192 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i64 &a2
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k02(ptr addrspace(1) %a0, ptr addrspace(4) %a2) {
entry:
  %v3 = getelementptr i8, ptr addrspace(4) %a2, i64 4097
  %v7 = load i32, ptr addrspace(4) %v3, align 8
  store i32 %v7, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
