;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel sdag
;> launch @k20
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
;>   argument 2 = i32 -229
;>   argument 3 = i32 448
;>   argument 4 = i32 952
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k20(ptr addrspace(1) %a0, i32 %v1, i32 %v67, i32 %v52, i32 %at2) {
entry:
  %v37 = alloca [528 x i32], align 4, addrspace(5)
  %at1 = getelementptr i8, ptr addrspace(5) %v37, i32 %v52
  store i32 1516993565, ptr addrspace(5) %at1, align 4
  %at = getelementptr i8, ptr addrspace(5) %v37, i32 %at2
  store i32 %v1, ptr addrspace(5) %at, align 4
  %v68 = getelementptr <4 x i32>, ptr addrspace(5) %v37, i32 %v67
  %v89 = add i32 %v67, 257
  %v90 = zext i32 %v89 to i64
  %v91 = getelementptr inbounds <4 x i32>, ptr addrspace(5) %v37, i64 %v90
  %v921 = load i32, ptr addrspace(5) %v91, align 4
  %v98 = getelementptr i64, ptr addrspace(5) %v68, i32 577
  %v99 = load i32, ptr addrspace(5) %v98, align 4
  %v100 = sub i32 %v921, %v99
  store i32 %v100, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
