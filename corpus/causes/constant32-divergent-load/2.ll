;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx950
;> isel sdag
;> launch @k09
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a121 at 0x8000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 &a121
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k09(ptr addrspace(1) %a0, ptr addrspace(6) %a121) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v141 = getelementptr [4 x i8], ptr addrspace(1) %a0, i32 %v1
  %v129 = load <3 x i32>, ptr addrspace(6) %a121, align 16
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %v139 = extractelement <3 x i32> %v129, i32 %lane
  store i32 %v139, ptr addrspace(1) %v141, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
