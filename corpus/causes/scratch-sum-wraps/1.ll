;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k20
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 0x80000000
;>   argument 1 = i32 0
;>   argument 2 = i32 0x80000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k20(i32 %a14, i32 %v9, i32 %0) local_unnamed_addr {
entry:
  %v2 = alloca [3120 x i8], align 16, addrspace(5)
  %v10 = getelementptr <4 x i32>, ptr addrspace(5) %v2, i32 %v9
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = xor i32 %lane, %0
  %2 = getelementptr i8, ptr addrspace(5) %v10, i32 %1
  %v16 = getelementptr i8, ptr addrspace(5) %2, i32 %a14
  store i32 1516993565, ptr addrspace(5) %v16, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
