;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k02
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 61320
;>   argument 1 = i8 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k02(i32 %a9, i1 %v7) #0 {
entry:
  %v2 = alloca [62192 x i8], align 16, addrspace(5)
  %v5 = alloca [250 x i64], align 16, addrspace(5)
  %v8 = select i1 %v7, ptr addrspace(5) %v2, ptr addrspace(5) %v5
  %v11 = getelementptr i8, ptr addrspace(5) %v8, i32 %a9
  store i32 1516993565, ptr addrspace(5) %v11, align 4
  ret void
}

attributes #0 = { "frame-pointer"="all" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
