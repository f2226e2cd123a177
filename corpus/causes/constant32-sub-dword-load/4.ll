;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel sdag
;> launch @k29
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a143 at 0x8000000 size 0x10000 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 &a143
;>   argument 2 = i32 0x20001fc0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k29(ptr addrspace(1) %a0, ptr addrspace(6) %a143, i32 %a150) {
entry:
  %v151 = add i32 536879039, %a150
  %v152 = getelementptr i32, ptr addrspace(6) %a143, i32 %v151
  %v167 = load i32, ptr addrspace(6) %v152, align 2
  store i32 %v167, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
