;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
target triple = "amdgcn-mesa-mesa3d"

define internal void @k10.f114(<4 x i32> %a115) {
entry:
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 -883760851, <4 x i32> %a115, i32 124, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @k10(<4 x i32> %a115) {
entry:
  call void @k10.f114(<4 x i32> %a115)
  ret void
}

declare void @llvm.amdgcn.raw.buffer.store.i32(i32, <4 x i32>, i32, i32, i32)
