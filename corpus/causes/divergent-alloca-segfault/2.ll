;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k09() {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v93 = alloca i32, i32 %v1, align 4, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v93, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
