;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx803
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k13(ptr addrspace(1) %a0, ptr %v85, ptr %v38) {
entry:
  store [4 x <7 x i16>] [<7 x i16> <i16 11816, i16 20983, i16 -4236, i16 -14160, i16 11545, i16 -21038, i16 -4794>, <7 x i16> <i16 8776, i16 -20481, i16 -13037, i16 -24871, i16 -2613, i16 -20428, i16 15216>, <7 x i16> <i16 30915, i16 14453, i16 30449, i16 25641, i16 2420, i16 -9188, i16 30720>, <7 x i16> <i16 16758, i16 -11465, i16 17979, i16 20493, i16 27492, i16 -6184, i16 12900>], ptr %v38, align 4
  %v107 = load volatile [4 x <7 x i16>], ptr %v85, align 16
  store [4 x <7 x i16>] %v107, ptr addrspace(1) %a0, align 64
  %v115 = load [4 x <7 x i16>], ptr %v85, align 16
  store [4 x <7 x i16>] %v115, ptr addrspace(1) %a0, align 64
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
