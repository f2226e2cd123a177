;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel gisel
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 10752 fill random
;>   object o7 at 0x20000000000 size 4128 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o7, i32 2080, i32 0x27000
;>   argument 2 = i32 -6160
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(ptr addrspace(1) %a0, ptr addrspace(8) %a108, i32 %at) {
entry:
  %v109 = addrspacecast ptr addrspace(8) %a108 to ptr addrspace(7)
  %at1 = getelementptr i8, ptr addrspace(7) %v109, i32 %at
  %v124 = getelementptr i8, ptr addrspace(7) %at1, i32 8176
  %v126 = load [2 x i24], ptr addrspace(7) %v124, align 4
  store [2 x i24] %v126, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
