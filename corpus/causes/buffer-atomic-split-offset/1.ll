;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k26
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a28 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a28, i64 0x3002700000100000
;>   argument 1 = i32 3
;>   argument 2 = i32 0
;>   argument 3 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k26(ptr addrspace(8) %a28, i32 %a32, i32 %v1, i32 %v40) {
entry:
  %v30 = addrspacecast ptr addrspace(8) %a28 to ptr addrspace(7)
  %v34 = sub i32 63, %a32
  %v35 = getelementptr i8, ptr addrspace(7) %v30, i32 %v34
  %v41 = getelementptr i8, ptr addrspace(7) %v35, i32 %v40
  %v46 = atomicrmw or ptr addrspace(7) %v41, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
