(class_declaration body: (declaration_list) @body) @class
