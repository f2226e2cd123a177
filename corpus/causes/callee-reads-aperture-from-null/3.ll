;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel sdag
;> launch @k07
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2304 fill random
;>   argument 0 = i64 &out
target triple = "amdgcn-amd-amdhsa"

@k07.lds171 = internal unnamed_addr addrspace(3) global [126 x i64] undef, align 16

define internal fastcc void @k07.f170(ptr addrspace(1) %v7) unnamed_addr {
entry:
  store ptr addrspacecast (ptr addrspace(3) @k07.lds171 to ptr), ptr addrspace(1) %v7, align 4
  ret void
}

define amdgpu_kernel void @k07(ptr addrspace(1) %a0) local_unnamed_addr {
entry:
  tail call fastcc void @k07.f170(ptr addrspace(1) %a0)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
