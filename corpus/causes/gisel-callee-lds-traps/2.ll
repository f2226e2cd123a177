;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 4608 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
target triple = "amdgcn-mesa-mesa3d"

@k15.lds68 = internal addrspace(3) global [188 x i32] undef, align 4

define internal fastcc void @k15.f67(i32 %v1, ptr addrspace(1) %v37) unnamed_addr {
entry:
  store i32 %v1, ptr addrspace(3) inttoptr (i32 add (i32 ptrtoint (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @k15.lds68, i32 -492) to i32), i32 492) to ptr addrspace(3)), align 4
  store i32 465244121, ptr addrspace(1) %v37, align 4
  ret void
}

define amdgpu_kernel void @k15(ptr addrspace(1) %a0, i32 %v1) local_unnamed_addr {
entry:
  tail call fastcc void @k15.f67(i32 %v1, ptr addrspace(1) %a0)
  ret void
}
