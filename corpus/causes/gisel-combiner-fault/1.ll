;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, ptr addrspace(7) %v32) #0 {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v46 = load <8 x i64>, ptr addrspace(7) %v32, align 16
  %v52 = extractelement <8 x i64> %v46, i32 %v1
  store i64 %v52, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-flat-work-group-size"="1,1" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
