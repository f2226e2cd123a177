;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx908
;> isel gisel
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   object o3 at 0x40000000000 size 2688 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o3, i32 128, i32 0x27000
;>   argument 2 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k03(ptr addrspace(1) %a0, ptr addrspace(8) %a60, i32 %a179) {
entry:
  %v84 = addrspacecast ptr addrspace(8) %a60 to ptr addrspace(7)
  %v178 = load <8 x i64>, ptr addrspace(7) %v84, align 64
  %v180 = add i32 %a179, 1
  %v181 = extractelement <8 x i64> %v178, i32 %v180
  store i64 %v181, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
