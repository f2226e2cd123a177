;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
;> launch @k14
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1216 fill random
;>   object o2 at 0x30000000000 size 0x347600 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2, i32 28160, i32 0x27000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k14(ptr addrspace(1) %a0, ptr addrspace(8) %a19) {
entry:
  %v45 = addrspacecast ptr addrspace(8) %a19 to ptr addrspace(7)
  %v91 = load [2 x <3 x i8>], ptr addrspace(7) %v45, align 4
  store [2 x <3 x i8>] %v91, ptr addrspace(1) %a0, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
