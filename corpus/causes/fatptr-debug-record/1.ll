;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k00(ptr addrspace(1) %a0, i32 %a95, ptr addrspace(7) %v94, i32 %v1) !dbg !3 {
entry:
  %v96 = sub i32 254, %a95
  %v99 = getelementptr i32, ptr addrspace(7) %v94, i32 %v96
    #dbg_value(ptr addrspace(7) %v99, !6, !DIExpression(), !8)
  %v101 = getelementptr i8, ptr addrspace(7) %v99, i32 %v1
  store ptr addrspace(7) %v101, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!2 = !DIFile(filename: "generated.c", directory: "")
!3 = distinct !DISubprogram(name: "k00", scope: null, file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !5)
!5 = !{}
!6 = !DILocalVariable(name: "p100", scope: !3, type: !7)
!7 = !DIBasicType(name: "pointer", size: 160, encoding: DW_ATE_address)
!8 = !DILocation(line: 100, scope: !3)
