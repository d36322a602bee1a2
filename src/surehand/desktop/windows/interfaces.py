"""The COM interfaces that this back end uses: each one's id, and the slot, arguments and result of its methods.

comtypes would generate these at run time, which is slow, writes to disk, and fails on Wine's type library.
"""

# Each method is "name:slot:arguments:result". An argument is p (a pointer), i (a number), b (a BSTR), v (a VARIANT) or
# x (a POINT). A result is one of i, b and v, w (a text that the caller frees), an interface's name, or nothing.
INTERFACES = {
    "IUnknown": ("00000000-0000-0000-C000-000000000046", ""),
    "IUIAutomation2": (
        "34723AFF-0C9D-49D0-9896-7AB52DF8CD8A",
        """ElementFromHandle:6:p:IUIAutomationElement ElementFromPointBuildCache:11:xp:IUIAutomationElement
        get_ControlViewWalker:14::IUIAutomationTreeWalker get_ControlViewCondition:18::IUnknown
        CreateCacheRequest:20::IUIAutomationCacheRequest CreatePropertyCondition:23:iv:IUnknown
        CreateAndCondition:25:pp:IUnknown AddAutomationEventHandler:32:ipipp:
        AddPropertyChangedEventHandlerNativeArray:34:pipppi: AddStructureChangedEventHandler:37:pipp:
        RemoveAllEventHandlers:41:: put_AutoSetFocus:59:i: put_ConnectionTimeout:61:i: put_TransactionTimeout:63:i:""",
    ),
    "IUIAutomationElement": (
        "D22108AA-8AC5-49A5-837B-37BBB3D7591E",
        """FindAllBuildCache:8:ipp:IUIAutomationElementArray BuildUpdatedCache:9:p:IUIAutomationElement
        GetCurrentPropertyValueEx:11:ii:v GetCachedPropertyValueEx:13:ii:v GetCurrentPattern:16:i:IUnknown
        GetCachedChildren:19::IUIAutomationElementArray""",
    ),
    "IUIAutomationElementArray": (
        "14314595-B4BC-4055-95F2-58F2E42C9855",
        "get_Length:3::i GetElement:4:i:IUIAutomationElement",
    ),
    "IUIAutomationCacheRequest": (
        "B32A92B5-BC25-4078-9C08-D7EE95C48E03",
        "AddProperty:3:i: put_TreeScope:7:i: put_TreeFilter:9:p:",
    ),
    "IUIAutomationTreeWalker": (
        "4042C624-389C-4AFC-A630-9DF854A541FC",
        "GetParentElementBuildCache:9:pp:IUIAutomationElement",
    ),
    "IUIAutomationInvokePattern": ("FB377FBE-8EA6-46D5-9C73-6499642D3059", "Invoke:3::"),
    "IUIAutomationTogglePattern": ("94CF8058-9B8D-4AB9-8BFD-4CD0A33C8C70", "Toggle:3::"),
    "IUIAutomationSelectionItemPattern": ("A8EFA66A-0FDA-421A-9194-38021F3578EA", "Select:3::"),
    "IUIAutomationExpandCollapsePattern": ("619BE086-1F4E-4EE4-BAFA-210128738730", "Expand:3:: Collapse:4::"),
    "IUIAutomationValuePattern": ("A94CD8B1-0844-4CD6-9D2D-640537AB39E9", "SetValue:3:b:"),
    "IUIAutomationScrollPattern": ("88F4D42A-E881-459D-A77C-73BBBB7E02DC", "Scroll:3:ii:"),
    "IUIAutomationScrollItemPattern": ("B488300F-D015-4F19-9C29-BB595E3645EF", "ScrollIntoView:3::"),
    "IUIAutomationVirtualizedItemPattern": ("6BA3D7A6-04CF-4F11-8793-A8D1CDE9969F", "Realize:3::"),
    "IUIAutomationItemContainerPattern": (
        "C690FDB2-27A8-423C-812D-429773C9084E",
        "FindItemByProperty:3:piv:IUIAutomationElement",
    ),
    "IUIAutomationSpreadsheetPattern": (
        "7517A7C8-FAAE-4DE9-9F08-29B91E8595C1",
        "GetItemByName:3:b:IUIAutomationElement",
    ),
    "IUIAutomationGridPattern": ("414C3CDC-856B-4F5B-8538-3131C6302550", "GetItem:3:ii:IUIAutomationElement"),
    "IUIAutomationTextPattern": (
        "32EBA289-3583-42C9-9C59-3B6D9A1E9B6A",
        "get_DocumentRange:7::IUIAutomationTextRange",
    ),
    "IUIAutomationTextRange": ("A543CC6A-F4AE-494B-8239-C814481187A8", "GetText:12:i:b"),
    "IUIAutomationEventHandler": ("146C3C17-F12E-4E22-8C27-F894B9B79C69", "HandleAutomationEvent:3:pi:"),
    "IUIAutomationPropertyChangedEventHandler": (
        "40CD37D4-C756-4B0C-8C6F-BDDFEEB13B50",
        "HandlePropertyChangedEvent:3:piv:",
    ),
    "IUIAutomationStructureChangedEventHandler": (
        "E81D1B4E-11C5-42F8-9754-E7036C79F054",
        "HandleStructureChangedEvent:3:pip:",
    ),
    "IAccessible": (
        "618736E0-3C3D-11CF-810C-00AA00389B71",
        """get_accChildCount:8::i get_accName:10:v:b get_accValue:11:v:b get_accRole:13:v:v get_accState:14:v:v
        accLocation:22:ppppv: accDoDefaultAction:25:v: put_accValue:27:vb:""",
    ),
    "IShellLinkW": ("000214F9-0000-0000-C000-000000000046", "GetPath:3:pipi: GetArguments:10:pi:"),
    "IPersistFile": ("0000010B-0000-0000-C000-000000000046", "Load:5:pi:"),
    "IShellItem": ("43826D1E-E718-42EE-BC55-A1E261C37BFE", "BindToHandler:3:ppp:IEnumShellItems GetDisplayName:5:i:w"),
    "IEnumShellItems": ("70629033-E363-4A28-A567-0DB78006E6D7", "Next:3:ipp:"),
}
GUIDS = {
    "CUIAutomation8": "E22AD333-B25F-460C-83D0-0581107395C9",
    "ShellLink": "00021401-0000-0000-C000-000000000046",
    "BHID_EnumItems": "94F60519-2850-4924-AA5A-D15E84868039",
}
